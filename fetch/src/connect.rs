//! Opening a connection: addresses, TCP, a proxy, TLS and HTTP's handshake.

use std::net::IpAddr;
use std::time::Duration;

use crawlrules_core::{ClientError, Failure};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use http_body_util::Full;
use hyper::Uri;
use hyper::body::Bytes;
use hyper::client::conn::{http1, http2};
use hyper_util::client::proxy::matcher::Intercept;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::resolver::Names;
use crate::tls::{Stream, Trust};
use crate::{Fault, proxy};

/// A response's head may have this many bytes, and this many fields.
const HEAD_BYTES: usize = 512 * 1024;
const HEAD_FIELDS: usize = 4096;
/// RFC 8305 §5: how long one address is tried before the next is tried too.
const HEAD_START: Duration = Duration::from_millis(250);

pub enum Connection {
    Http1(http1::SendRequest<Full<Bytes>>),
    Http2(http2::SendRequest<Full<Bytes>>),
}

/// Where a request goes.
pub struct Route {
    pub uri: Uri,
    pub proxy: Option<Intercept>,
    pub public_only: bool,
}

fn is_https(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https")
}

impl Route {
    /// The proxy that is sent the request itself, where any other makes a tunnel.
    pub fn forwarder(&self) -> Option<&Intercept> {
        self.proxy.as_ref().filter(|proxy| !is_https(&self.uri) && !proxy::is_socks(proxy))
    }
}

pub struct Connector {
    pub names: Names,
    pub trust: Trust,
}

impl Connector {
    pub async fn connect(&self, route: &Route) -> Result<Connection, Fault> {
        let (host, is_secure) = (route.uri.host().unwrap_or_default(), is_https(&route.uri));
        let port = route.uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 });
        let stream = match &route.proxy {
            None => tcp(self.names.addresses(host, route.public_only).await?, port).await?,
            Some(proxy) => {
                // A name that fails here may still resolve at the proxy.
                if route.public_only
                    && let Err(fault @ (Fault::Site(ClientError::PrivateAddress) | Fault::Ours(_))) =
                        self.names.addresses(host, true).await
                {
                    return Err(fault);
                }
                let stream = self.reach_proxy(proxy).await.map_err(Fault::of_proxy)?;
                if route.forwarder().is_some() {
                    stream
                } else {
                    proxy::tunnel(stream, proxy, host, port).await?
                }
            }
        };
        let (stream, is_http2) =
            if is_secure { self.trust.secure(stream, host, true).await? } else { (stream, false) };
        handshake(stream, is_http2).await.map_err(|error| Fault::of_http(&error, false))
    }

    async fn reach_proxy(&self, proxy: &Intercept) -> Result<Stream, Fault> {
        let (host, is_secure) = (proxy.uri().host().unwrap_or_default(), is_https(proxy.uri()));
        let usual_port = if proxy::is_socks(proxy) {
            1080
        } else if is_secure {
            443
        } else {
            80
        };
        let stream =
            tcp(self.names.addresses(host, false).await?, proxy.uri().port_u16().unwrap_or(usual_port))
                .await?;
        Ok(if is_secure { self.trust.secure(stream, host, false).await?.0 } else { stream })
    }
}

/// The first of the addresses to answer. IPv4 and IPv6 alternate, as one of the two may be dead here.
async fn tcp(addresses: Vec<IpAddr>, port: u16) -> Result<Stream, Fault> {
    let mut seen = [0, 0];
    let mut ranked = Vec::from_iter(addresses.into_iter().map(|address| {
        let count = &mut seen[usize::from(address.is_ipv6())];
        *count += 1;
        (*count, address)
    }));
    ranked.sort_by_key(|(rank, _)| *rank);
    let (mut waiting, mut attempts, mut fault) = (ranked.into_iter(), FuturesUnordered::new(), None);
    loop {
        attempts.extend(waiting.next().map(|(_, address)| TcpStream::connect((address, port))));
        match timeout(HEAD_START, attempts.next()).await {
            Ok(Some(Ok(stream))) => {
                stream.set_nodelay(true)?;
                return Ok(Box::new(stream));
            }
            // What a site answered says more than that this machine has no IPv6.
            Ok(Some(Err(error))) => match (Fault::from(error), &fault) {
                (next, _) if next.is_out_of_handles() => return Err(next),
                (
                    next,
                    None | Some(Fault::Ours(_) | Fault::Site(ClientError::Failure(Failure::Unreachable))),
                ) => fault = Some(next),
                _ => {}
            },
            Ok(None) => return Err(fault.unwrap_or(Failure::Other.into())),
            Err(_still_trying) => {}
        }
    }
}

async fn handshake(stream: Stream, is_http2: bool) -> hyper::Result<Connection> {
    let stream = TokioIo::new(stream);
    if is_http2 {
        let mut builder = http2::Builder::new(TokioExecutor::new());
        let (sender, connection) = builder.max_header_list_size(HEAD_BYTES as u32).handshake(stream).await?;
        tokio::spawn(connection);
        return Ok(Connection::Http2(sender));
    }
    let (sender, connection) = http1::Builder::new()
        .title_case_headers(true)
        .allow_spaces_after_header_name_in_responses(true)
        .allow_obsolete_multiline_headers_in_responses(true)
        .ignore_invalid_headers_in_responses(true)
        .max_headers(HEAD_FIELDS)
        .max_buf_size(HEAD_BYTES)
        .handshake(stream)
        .await?;
    tokio::spawn(connection);
    Ok(Connection::Http1(sender))
}
