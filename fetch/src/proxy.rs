//! Which proxy a URL goes through, and the tunnels that proxies make.

use http_body_util::Empty;
use hyper::Request;
use hyper::body::Bytes;
use hyper::header::{HOST, PROXY_AUTHORIZATION};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioIo;
use tokio_socks::tcp::Socks5Stream;

use crate::tls::Stream;
use crate::{Error, Fault};

/// `None` follows `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`, and an empty text means no proxy.
///
/// No message shows the URL, which may hold a password.
pub fn matcher(explicit: Option<&str>) -> Result<Matcher, Error> {
    let through = |proxy: &str, setting: &str| {
        // An unescaped `#`, `/` or `?` in a password would make the user name the host.
        let login =
            proxy.rsplit_once('@').map_or("", |(start, _)| start.rsplit("://").next().unwrap_or(start));
        let is_usable = !proxy.starts_with("socks4") && !login.contains(['#', '/', '?']);
        let matcher = Matcher::builder().all(proxy).build_strict().ok().filter(|_| is_usable);
        matcher.ok_or_else(|| {
            Error::BadSetting(format!(
                "{setting} is not an http, https or socks5 URL with its password escaped"
            ))
        })
    };
    if let Some(proxy) = explicit {
        return through(proxy, "the proxy");
    }
    // The matcher passes over one that it cannot read, and requests would then go out directly.
    for name in ["http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"] {
        through(&std::env::var(name).unwrap_or_default(), name)?;
    }
    Ok(Matcher::from_env())
}

pub fn is_socks(proxy: &Intercept) -> bool {
    proxy.uri().scheme_str().is_some_and(|scheme| scheme.starts_with("socks"))
}

/// Has the proxy at the other end of `stream` connect it to the host.
pub async fn tunnel(stream: Stream, proxy: &Intercept, host: &str, port: u16) -> Result<Stream, Fault> {
    fn failed(cause: impl ToString) -> Error {
        Error::Proxy(cause.to_string())
    }
    if is_socks(proxy) {
        let target = (host.trim_matches(['[', ']']), port);
        let tunnel = match proxy.raw_auth() {
            Some((user, password)) => {
                Socks5Stream::connect_with_password_and_socket(stream, target, user, password).await
            }
            None => Socks5Stream::connect_with_socket(stream, target).await,
        };
        return Ok(tunnel.map_err(failed)?.into_inner());
    }
    let target = format!("{host}:{port}");
    let mut request = Request::connect(&target).header(HOST, &target);
    if let Some(login) = proxy.basic_auth() {
        request = request.header(PROXY_AUTHORIZATION, login);
    }
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.map_err(failed)?;
    tokio::spawn(connection.with_upgrades());
    let response =
        sender.send_request(request.body(Empty::<Bytes>::new()).map_err(failed)?).await.map_err(failed)?;
    if !response.status().is_success() {
        return Err(failed(format!("it answered {} when asked for a tunnel", response.status())).into());
    }
    Ok(Box::new(TokioIo::new(hyper::upgrade::on(response).await.map_err(failed)?)))
}
