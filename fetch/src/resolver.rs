//! Name look-ups, and the guard on the addresses that they give.

use std::collections::HashSet;
use std::io;
use std::net::{IpAddr, Ipv4Addr, UdpSocket};
use std::pin::Pin;
use std::sync::{Arc, Mutex};

use crawlrules_core::bindings::parse_address;
use crawlrules_core::{ClientError, ErrorDomain, Failure, is_public_address};
use dns_lookup::{AddrInfoHints, LookupErrorKind, SockType, getaddrinfo};

use crate::runtime::lock;
use crate::{Error, Fault};

/// A look-up that is under way.
pub type Resolving = Pin<Box<dyn Future<Output = Result<Vec<IpAddr>, Fault>> + Send>>;
/// Gives a name's addresses.
pub type Resolver = Arc<dyn Fn(String) -> Resolving + Send + Sync>;

const REMEMBERED_NAMES: usize = 100_000;

pub struct Names {
    resolver: Option<Resolver>,
    /// A name that has been public must stay so. Otherwise a site could rebind the very name that the user gave.
    seen_public: Mutex<HashSet<Box<str>>>,
}

impl Names {
    pub fn new(resolver: Option<Resolver>) -> Self {
        Self { resolver, seen_public: Mutex::default() }
    }

    /// At least one address. Connect to these very ones.
    pub async fn addresses(&self, host: &str, public_only: bool) -> Result<Vec<IpAddr>, Fault> {
        let addresses = match (parse_address(host), &self.resolver) {
            (Ok(address), _) => vec![address],
            (_, Some(resolver)) => resolver(host.into()).await?,
            (_, None) => {
                let host = host.to_owned();
                let asked = tokio::task::spawn_blocking(move || ask_system(&host)).await;
                asked.map_err(|error| Error::System(error.into()))??
            }
        };
        if addresses.is_empty() {
            return Err(Failure::DnsNotFound.into());
        }
        let mut seen_public = lock(&self.seen_public);
        if addresses.iter().copied().all(is_public_address) {
            if seen_public.len() == REMEMBERED_NAMES {
                seen_public.clear();
            }
            seen_public.insert(host.into());
        } else if public_only || seen_public.contains(host) {
            return Err(Fault::Site(ClientError::PrivateAddress));
        }
        Ok(addresses)
    }
}

fn ask_system(host: &str) -> Result<Vec<IpAddr>, Fault> {
    let hints = AddrInfoHints { socktype: SockType::Stream.into(), ..AddrInfoHints::default() };
    let error = match getaddrinfo(Some(host), None, Some(hints)) {
        Ok(found) => return Ok(found.flatten().map(|info| info.sockaddr.ip()).collect()),
        Err(error) => error,
    };
    // With no file handle left, a resolver can say that the name does not exist.
    if let Some(fault) =
        UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).err().map(Fault::from).filter(Fault::is_out_of_handles)
    {
        return Err(fault);
    }
    Err(match (error.kind(), ClientError::from_code(ErrorDomain::Getaddrinfo, error.error_num().into())) {
        (LookupErrorKind::System | LookupErrorKind::Memory, _) => {
            Error::System(io::Error::from(error)).into()
        }
        (_, known) => known.map_or(Failure::Dns.into(), Fault::Site),
    })
}
