//! TLS, and which certificates are trusted.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use crawlrules_core::Failure;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_rustls::TlsConnector;

use crate::runtime::lock;
use crate::{Error, Fault};

pub trait Transport: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Transport for T {}
pub type Stream = Box<dyn Transport>;

/// Where trusted certificates come from. With neither a file nor a folder, they are the system's and Mozilla's.
#[derive(Clone, PartialEq)]
pub struct Trust {
    file: Option<PathBuf>,
    folder: Option<PathBuf>,
    extra_file: Option<PathBuf>,
}

impl Trust {
    pub fn from_environment(extra_file: Option<PathBuf>) -> Self {
        let path = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        Self { file: path("SSL_CERT_FILE"), folder: path("SSL_CERT_DIR"), extra_file }
    }

    /// Loading the certificates takes longer than a nearby request does, so the last result is kept.
    fn config(&self) -> Result<Arc<ClientConfig>, Error> {
        static LAST: Mutex<Option<(Trust, Arc<ClientConfig>)>> = Mutex::new(None);
        let mut last = lock(&LAST);
        match &*last {
            Some((trust, config)) if trust == self => Ok(config.clone()),
            _ => Ok(last.insert((self.clone(), self.load()?.into())).1.clone()),
        }
    }

    fn load(&self) -> Result<ClientConfig, Error> {
        if let Some(file) = self.file.as_deref()
            && rustls_native_certs::load_certs_from_paths(Some(file), None).certs.is_empty()
        {
            return Err(Error::BadSetting(format!(
                "SSL_CERT_FILE is {}, which gives no certificate",
                file.display()
            )));
        }
        let mut roots = RootCertStore::empty();
        let mut trusted = rustls_native_certs::load_native_certs().certs;
        if self.file.is_none() && self.folder.is_none() {
            roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        }
        trusted.extend(rustls_native_certs::load_certs_from_paths(self.extra_file.as_deref(), None).certs);
        roots.add_parsable_certificates(trusted.iter().cloned());
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let usual = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build();
        let usual = usual.map_err(|_| Error::BadSetting("SSL_CERT_DIR gives no certificate".into()))?;
        let versions = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = versions.expect("ring has the default versions").dangerous();
        let mut config = builder
            .with_custom_certificate_verifier(Arc::new(Verifier { usual, trusted }))
            .with_no_client_auth();
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok(config)
    }

    /// The secured stream, and whether it speaks HTTP/2.
    pub async fn secure(
        &self,
        stream: Stream,
        host: &str,
        offer_http2: bool,
    ) -> Result<(Stream, bool), Fault> {
        let mut config = self.config()?;
        if !offer_http2 {
            Arc::make_mut(&mut config).alpn_protocols.clear();
        }
        let name = ServerName::try_from(host.trim_matches(['[', ']']).to_owned())
            .map_err(|_| Failure::Certificate)?;
        let stream =
            TlsConnector::from(config).connect(name, stream).await.map_err(|error| match error.kind() {
                ErrorKind::UnexpectedEof => Fault::from(Failure::Tls),
                _ => error.into(),
            })?;
        let is_http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
        Ok((Box::new(AbruptEnd(stream)), is_http2))
    }
}

/// The usual checks. As in OpenSSL, a server may also present the very certificate that is trusted, which webpki
/// refuses if that is marked as a CA. `openssl req -x509` marks it so.
#[derive(Debug)]
struct Verifier {
    usual: Arc<WebPkiServerVerifier>,
    trusted: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match self.usual.verify_server_cert(own, chain, name, ocsp, now) {
            // webpki has checked the dates by then.
            Err(rustls::Error::InvalidCertificate(CertificateError::Other(cause)))
                if cause.to_string() == "CaUsedAsEndEntity"
                    && self.trusted.iter().any(|trusted| trusted == own) =>
            {
                verify_server_name(&own.try_into()?, name).map(|()| ServerCertVerified::assertion())
            }
            verified => verified,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        signer: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls12_signature(message, signer, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        signer: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls13_signature(message, signer, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}

/// Takes a close without TLS's `close_notify` as the end, as browsers do. HTTP's own framing still shows a cut.
struct AbruptEnd<T>(T);

impl<T: Transport> AsyncRead for AbruptEnd<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let forgive =
            |error: io::Error| if error.kind() == ErrorKind::UnexpectedEof { Ok(()) } else { Err(error) };
        Pin::new(&mut self.0).poll_read(context, buffer).map(|read| read.or_else(forgive))
    }
}

impl<T: Transport> AsyncWrite for AbruptEnd<T> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
