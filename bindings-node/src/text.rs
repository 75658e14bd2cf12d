//! Strings and byte arrays as bytes.

use std::borrow::Cow;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crawlrules_core::header_bytes;
use napi::bindgen_prelude::*;
use napi::{check_status, sys};

use crate::arguments::{Class, throw};

/// Most URLs and names fit in the first, and most robots.txt files in the second.
const SHORT: usize = 256;
const BODY: usize = 16 * 1024;

/// A string as UTF-8, or the bytes of a `Uint8Array`.
pub struct Text<'call> {
    bytes: Cow<'call, [u8]>,
    pub was_string: bool,
}

impl AsRef<[u8]> for Text<'_> {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Text<'_> {
    pub fn as_str(&self, env: &Env) -> Result<&str> {
        let text = str::from_utf8(&self.bytes).ok().filter(|_| self.was_string);
        text.ok_or_else(|| throw(env.raw(), Class::Type, "ERR_INVALID_ARG_TYPE", "expected a string"))
    }

    pub fn as_header(&self) -> Cow<'_, [u8]> {
        str::from_utf8(&self.bytes)
            .ok()
            .filter(|_| self.was_string)
            .map_or(self.as_ref().into(), header_bytes)
    }
}

impl FromNapiValue for Text<'_> {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut length = 0;
        // SAFETY: the caller's environment and value are passed on, and Node-API checks the value's type.
        unsafe {
            let was_string = sys::napi_get_value_string_utf16(env, value, ptr::null_mut(), 0, &mut length)
                == sys::Status::napi_ok;
            let bytes = if was_string {
                string_bytes(env, value, length)?.into()
            } else {
                array_bytes(env, value)?.into()
            };
            Ok(Self { bytes, was_string })
        }
    }
}

/// `length` is in UTF-16 units.
unsafe fn string_bytes(env: sys::napi_env, value: sys::napi_value, length: usize) -> Result<Vec<u8>> {
    let mut written = 0;
    let mut bytes = Vec::<u8>::with_capacity(3 * length + 1);
    // SAFETY: Node-API writes `written` bytes and a terminator, within the capacity that it is given.
    unsafe {
        check_status!(sys::napi_get_value_string_utf8(
            env,
            value,
            bytes.as_mut_ptr().cast(),
            3 * length + 1,
            &mut written
        ))?;
        bytes.set_len(written);
    }
    if written > length && has_replacement(&bytes) {
        // SAFETY: the caller's environment and value are passed on.
        let units = unsafe { Utf16String::from_napi_value(env, value) }?;
        if char::decode_utf16(units.iter().copied()).any(|character| character.is_err()) {
            return Err(throw(
                env,
                Class::Type,
                "ERR_INVALID_ARG_VALUE",
                "the string holds a lone surrogate",
            ));
        }
    }
    Ok(bytes)
}

/// V8 writes U+FFFD for a lone surrogate. Only the UTF-16 form tells that from a real one.
fn has_replacement(utf8: &[u8]) -> bool {
    memchr::memmem::find(utf8, "\u{fffd}".as_bytes()).is_some()
}

/// A copy, because reading a later argument can run a getter that shrinks or detaches the array.
unsafe fn array_bytes(env: sys::napi_env, value: sys::napi_value) -> Result<Vec<u8>> {
    let (mut kind, mut length, mut data) = (0, 0, ptr::null_mut());
    // SAFETY: Node-API checks the value's type, and gives `length` readable bytes for a Uint8Array.
    unsafe {
        let status = sys::napi_get_typedarray_info(
            env,
            value,
            &mut kind,
            &mut length,
            &mut data,
            ptr::null_mut(),
            ptr::null_mut(),
        );
        if status != sys::Status::napi_ok || kind != sys::TypedarrayType::uint8_array {
            return Err(throw(env, Class::Type, "ERR_INVALID_ARG_TYPE", "expected a string or a Uint8Array"));
        }
        Ok(if length == 0 { Vec::new() } else { slice::from_raw_parts(data.cast(), length).to_vec() })
    }
}

impl TypeName for Text<'_> {
    fn type_name() -> &'static str {
        "string | Uint8Array"
    }

    fn value_type() -> ValueType {
        ValueType::Unknown
    }
}

impl ValidateNapiValue for Text<'_> {}

/// The same for the hottest calls: it is read only when needed, and a short one onto the stack.
pub struct Unread(sys::napi_env, sys::napi_value);

impl FromNapiValue for Unread {
    #[inline(always)]
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        Ok(Self(env, value))
    }
}

impl Unread {
    #[inline(always)]
    pub fn with<T>(self, work: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        self.read::<SHORT, T>(|text| work(text.as_ref()))
    }

    #[inline(always)]
    pub fn with_body<T>(self, work: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        self.read::<BODY, T>(|text| work(text.as_ref()))
    }

    #[inline(always)]
    pub fn with_str<T>(self, work: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let env = self.0.into();
        self.read::<SHORT, T>(|text| work(text.as_str(&env)?))
    }

    #[inline(always)]
    fn read<const ROOM: usize, T>(self, work: impl FnOnce(&Text<'_>) -> Result<T>) -> Result<T> {
        let mut buffer = [MaybeUninit::<u8>::uninit(); ROOM];
        let mut length = 0;
        // SAFETY: both are the current call's. Node-API writes `length` bytes, and none if it fails.
        let start = unsafe {
            sys::napi_get_value_string_utf8(self.0, self.1, buffer.as_mut_ptr().cast(), ROOM, &mut length);
            slice::from_raw_parts(buffer.as_ptr().cast::<u8>(), length)
        };
        // The buffer may have had no room for a last character of up to four bytes.
        let text = if (1..ROOM - 4).contains(&length) && (start.is_ascii() || !has_replacement(start)) {
            Text { bytes: start.into(), was_string: true }
        } else {
            // SAFETY: as above.
            unsafe { Text::from_napi_value(self.0, self.1) }?
        };
        work(&text)
    }
}
