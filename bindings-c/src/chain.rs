//! A redirect chain alone.

use std::ffi::c_char;
use std::sync::Mutex;

use crawlrules_core::bindings::Named;
use crawlrules_core::{HttpUrl, RedirectChain};

use crate::boundary::*;
use crate::crawler::CRAWLRULES_PRIVATE;
use crate::results::*;
use crate::text::{crawlrules_buffer, crawlrules_str};
use crate::verdict::{crawlrules_hop, crawlrules_verdict};

/// A chain of redirects, for engines that fetch each hop themselves.
pub struct crawlrules_chain(Mutex<RedirectChain>);

/// `kind` is CRAWLRULES_FETCH_KIND_PAGE (10 hops) or _ROBOTS (5). `flags` is 0 or CRAWLRULES_PRIVATE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_chain_new(
    url: *const c_char,
    url_len: usize,
    kind: u32,
    flags: u32,
    out: *mut *mut crawlrules_chain,
) -> crawlrules_result {
    create(out, || {
        let chain = RedirectChain::new(HttpUrl::parse(bytes(url, url_len)?)?, named(kind)?);
        Ok(crawlrules_chain(chain.starting_private(flag(flags, CRAWLRULES_PRIVATE)?).into()))
    })
}

/// Takes the status and optional Location of the chain's URL. A redirect verdict means that it has moved on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_chain_follow(
    chain: *mut crawlrules_chain,
    status: i32,
    location: *const c_char,
    location_len: usize,
    out: *mut crawlrules_verdict,
) -> crawlrules_result {
    answer(out, || {
        Ok((&take(&borrow(chain)?.0)?.follow(status.into(), optional_bytes(location, location_len)?)?).into())
    })
}

/// Where a chain has got to.
#[repr(C)]
pub struct crawlrules_chain_info {
    /// The URL to fetch next, or the one at which the chain ended.
    pub url: crawlrules_str,
    pub canonical: u32,
    pub public_only: bool,
    pub send_credentials: bool,
    pub hop_count: usize,
    pub reserved: [u64; 4],
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_chain_get_info(
    chain: *const crawlrules_chain,
    out: *mut crawlrules_chain_info,
) -> crawlrules_result {
    answer(out, || {
        let chain = take(&borrow(chain)?.0)?;
        Ok(crawlrules_chain_info {
            url: chain.url().as_str().into(),
            canonical: chain.canonical().number(),
            public_only: chain.public_only(),
            send_credentials: chain.send_credentials(),
            hop_count: chain.hops().len(),
            reserved: [0; 4],
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_chain_hop(
    chain: *const crawlrules_chain,
    index: usize,
    out: *mut crawlrules_hop,
) -> crawlrules_result {
    answer(out, || Ok(item(take(&borrow(chain)?.0)?.hops(), index)?.into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_chain_free(chain: *mut crawlrules_chain) {
    destroy(chain);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_chain_save(
    chain: *const crawlrules_chain,
    out: *mut crawlrules_buffer,
) -> crawlrules_result {
    answer(out, || Ok(take(&borrow(chain)?.0)?.save().into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crawlrules_chain_load(
    data: *const u8,
    data_len: usize,
    out: *mut *mut crawlrules_chain,
) -> crawlrules_result {
    create(out, || Ok(crawlrules_chain(RedirectChain::load(slice(data, data_len)?)?.into())))
}
