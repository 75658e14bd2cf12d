//! Strings and byte arrays as bytes.

use std::borrow::Cow;

use crawlrules_core::bindings::header_bytes;
use napi::bindgen_prelude::*;
use napi::sys;

use crate::errors::{throw, wrong_type};

/// Most URLs and names fit in this, and are then read with one call.
const SHORT: usize = 256;

/// A string as UTF-8, or a `Uint8Array`. That is copied, as reading a later argument can run a getter that
/// shrinks it.
pub struct Text {
    bytes: Vec<u8>,
    pub was_string: bool,
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Text {
    fn string(&self) -> Option<&str> {
        str::from_utf8(&self.bytes).ok().filter(|_| self.was_string)
    }

    pub fn as_str(&self, env: &Env) -> Result<&str> {
        self.string().ok_or_else(|| wrong_type(env, "a string"))
    }

    pub fn as_header(&self) -> Cow<'_, [u8]> {
        self.string().map_or(self.as_ref().into(), header_bytes)
    }
}

impl FromNapiValue for Text {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        // SAFETY: the caller's environment and value are passed on, and Node-API checks the value's type.
        unsafe {
            let Some(mut bytes) = utf8(env, value, SHORT) else {
                let array = Uint8ArraySlice::from_napi_value(env, value);
                let array = array.map_err(|_| wrong_type(&env.into(), "a string or a Uint8Array"))?;
                return Ok(Self { bytes: array.to_vec(), was_string: false });
            };
            // There may have been no room for a last character of up to four bytes.
            if bytes.len() + 4 >= SHORT {
                let mut units = 0;
                sys::napi_get_value_string_utf16(env, value, std::ptr::null_mut(), 0, &mut units);
                bytes = utf8(env, value, 3 * units + 1).unwrap_or_default();
            }
            // V8 writes U+FFFD for a lone surrogate. Only the UTF-16 form tells that from a real one.
            if !bytes.is_ascii()
                && memchr::memmem::find(&bytes, "\u{fffd}".as_bytes()).is_some()
                && String::from_utf16(&Utf16String::from_napi_value(env, value)?).is_err()
            {
                return Err(throw(&env.into(), "ERR_INVALID_ARG_VALUE", "the string holds a lone surrogate"));
            }
            Ok(Self { bytes, was_string: true })
        }
    }
}

/// As much of a string as fits in `room`. napi-rs's own reader has V8 go over it twice.
unsafe fn utf8(env: sys::napi_env, value: sys::napi_value, room: usize) -> Option<Vec<u8>> {
    let (mut bytes, mut length) = (Vec::<u8>::with_capacity(room), 0);
    // SAFETY: Node-API writes `length` bytes and a terminator within `room`, and none if it fails.
    unsafe {
        let status =
            sys::napi_get_value_string_utf8(env, value, bytes.as_mut_ptr().cast(), room, &mut length);
        bytes.set_len(length);
        (status == sys::Status::napi_ok).then_some(bytes)
    }
}
