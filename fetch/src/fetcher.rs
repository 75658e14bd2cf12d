//! Moves bytes between reqwest and a visit.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use crawlrules_core::{ClientError, Fetch, Response, Step, Time, Visit, may_send_header};
use reqwest::dns::Resolve;
use reqwest::header::HeaderMap;
use reqwest::{Client, redirect, retry};

use super::failure::classify;
use super::resolver::PublicOnly;

/// Shorter than servers' usual keep-alive, as a request on a closing connection would look like their fault.
const IDLE_CONNECTION: Duration = Duration::from_secs(1);

/// Fetches for any number of visits at once.
pub struct Fetcher {
    open: Client,
    /// A client of its own, so that it never reuses a connection that was not checked.
    public_only: Client,
    headers: HeaderMap,
    /// The wall clock can jump, and a visit's waits must not.
    started: (Time, tokio::time::Instant),
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
    error: Option<ClientError>,
}

impl Fetcher {
    /// `timeout` is for each request, body included.
    pub fn new(headers: HeaderMap, timeout: Duration, resolver: Arc<dyn Resolve>) -> Result<Self> {
        // This fails only if a provider is there already.
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = |resolver: Arc<dyn Resolve>| {
            Client::builder()
                .redirect(redirect::Policy::none())
                .retry(retry::never())
                // A proxy would resolve names out of the guard's sight.
                .no_proxy()
                .dns_resolver(resolver)
                .timeout(timeout)
                .pool_idle_timeout(IDLE_CONNECTION)
                .build()
                .context("cannot set up the HTTP client")
        };
        Ok(Self {
            public_only: client(Arc::new(PublicOnly(resolver.clone())))?,
            open: client(resolver)?,
            headers,
            started: (SystemTime::now().into(), tokio::time::Instant::now()),
        })
    }

    fn now(&self) -> Time {
        self.started.0 + self.started.1.elapsed()
    }

    /// Takes a visit to its end, or says what went wrong on our side.
    pub async fn drive(&self, visit: &mut Visit) -> Result<(), String> {
        loop {
            let now = self.now();
            let reported = match visit.next(now) {
                Step::Done => return Ok(()),
                Step::Wait { until, .. } => {
                    tokio::time::sleep(now.until(until)).await;
                    continue;
                }
                Step::Fetch(fetch) => match self.fetch(fetch).await? {
                    Ok(Answer { status, headers, body, error }) => {
                        let headers: Vec<_> =
                            headers.iter().map(|(name, value)| (name.as_ref(), value.as_bytes())).collect();
                        let response = Response::new(status.into())
                            .with_headers(&headers)
                            .with_body(&body)
                            .with_error(error);
                        visit.respond(self.now(), &response)
                    }
                    Err(error) => visit.fail(self.now(), error),
                },
            };
            reported.map_err(|error| error.to_string())?;
        }
    }

    async fn fetch(&self, fetch: Fetch<'_>) -> Result<Result<Answer, ClientError>, String> {
        let client = if fetch.public_only { &self.public_only } else { &self.open };
        let fitting =
            self.headers.iter().filter(|(name, _)| may_send_header(name, fetch.kind, fetch.send_credentials));
        let headers = fitting.map(|(name, value)| (name.clone(), value.clone())).collect();
        let mut response = match client.get(fetch.url).headers(headers).send().await {
            Ok(response) => response,
            Err(error) => return Ok(Err(classify(&error)?)),
        };
        // hyper skips interim answers but for 101, after which no final one can come.
        if response.status().is_informational() {
            return Ok(Err(crawlrules_core::Failure::Protocol.into()));
        }
        let (mut body, mut error) = (Vec::new(), None);
        while body.len() < fetch.max_bytes && error.is_none() {
            match response.chunk().await {
                Ok(Some(chunk)) => {
                    body.extend_from_slice(&chunk[..chunk.len().min(fetch.max_bytes - body.len())])
                }
                Ok(None) => break,
                Err(cause) => error = Some(classify(&cause)?),
            }
        }
        let headers = std::mem::take(response.headers_mut());
        Ok(Ok(Answer { status: response.status().as_u16(), headers, body, error }))
    }
}
