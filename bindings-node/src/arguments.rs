//! JavaScript arguments as the core takes them. All of the crate's unsafe code is here.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crawlrules_core::{ClientError, ErrorDomain, ErrorLink, Named, Response, Robots, Time, header_bytes};
use napi::bindgen_prelude::*;
use napi::{check_status, sys};
use serde::Deserialize;

use crate::results::OrThrow;

/// Most URLs fit, and so cross with no allocation.
const INLINE: usize = 192;

/// A string as UTF-8, or the bytes of a `Uint8Array`.
pub struct Text<'call> {
    bytes: Bytes<'call>,
    pub was_string: bool,
}

enum Bytes<'call> {
    Inline([u8; INLINE], usize),
    Owned(Vec<u8>),
    Borrowed(&'call [u8]),
}

impl AsRef<[u8]> for Text<'_> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Inline(bytes, length) => &bytes[..*length],
            Bytes::Owned(bytes) => bytes,
            Bytes::Borrowed(bytes) => bytes,
        }
    }
}

impl Text<'_> {
    pub fn as_str(&self, env: &Env) -> Result<&str> {
        str::from_utf8(self.as_ref())
            .map_err(|_| throw(env.raw(), Class::Type, "ERR_INVALID_ARG_TYPE", "expected a string"))
    }

    pub fn as_header(&self) -> std::borrow::Cow<'_, [u8]> {
        str::from_utf8(self.as_ref())
            .ok()
            .filter(|_| self.was_string)
            .map_or(self.as_ref().into(), header_bytes)
    }
}

impl FromNapiValue for Text<'_> {
    /// Strings are read as UTF-16, which V8 copies quickest and which shows lone surrogates.
    #[inline(always)]
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut buffer = [MaybeUninit::<u16>::uninit(); INLINE];
        let mut length = 0;
        // SAFETY: the buffer holds INLINE units, and Node-API writes `length` of them.
        let units = unsafe {
            if sys::napi_get_value_string_utf16(env, value, buffer.as_mut_ptr().cast(), INLINE, &mut length)
                != sys::Status::napi_ok
            {
                return Ok(Self { bytes: Bytes::Borrowed(array_bytes(env, value)?), was_string: false });
            }
            slice::from_raw_parts(buffer.as_ptr().cast::<u16>(), length)
        };
        if length + 1 < INLINE && is_ascii(units) {
            let mut bytes = [0; INLINE];
            bytes.iter_mut().zip(units).for_each(|(byte, unit)| *byte = *unit as u8);
            return Ok(Self { bytes: Bytes::Inline(bytes, length), was_string: true });
        }
        // SAFETY: the caller's environment and value are passed on.
        Ok(Self { bytes: Bytes::Owned(unsafe { long_string(env, value) }?), was_string: true })
    }
}

/// A compiled robots.txt file. `&External` would record each borrow, which costs as much as a check does.
pub struct Compiled<'call>(pub &'call Robots);

impl FromNapiValue for Compiled<'_> {
    #[inline]
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut pointer = ptr::null_mut();
        // SAFETY: `inner_from_raw` checks the pointer's type. The argument keeps the file alive for the call,
        // and no export borrows one mutably.
        let robots = unsafe {
            check_status!(sys::napi_get_value_external(env, value, &mut pointer))?;
            External::<Robots>::inner_from_raw(pointer)
        };
        robots.map(Self).ok_or_else(|| throw(env, Class::Type, "ERR_INVALID_ARG_TYPE", "expected a Robots"))
    }
}

#[inline(always)]
fn is_ascii(units: &[u16]) -> bool {
    units.iter().fold(0, |all, unit| all | unit) < 0x80
}

unsafe fn long_string(env: sys::napi_env, value: sys::napi_value) -> Result<Vec<u8>> {
    let mut length = 0;
    // SAFETY: the first call gives the length, and the second fills that much and a terminator.
    let units = unsafe {
        check_status!(sys::napi_get_value_string_utf16(env, value, ptr::null_mut(), 0, &mut length))?;
        let mut units = Vec::<u16>::with_capacity(length + 1);
        check_status!(sys::napi_get_value_string_utf16(
            env,
            value,
            units.as_mut_ptr(),
            length + 1,
            &mut length
        ))?;
        units.set_len(length);
        units
    };
    if is_ascii(&units) {
        return Ok(units.iter().map(|unit| *unit as u8).collect());
    }
    let mut bytes = vec![0; 3 * units.len()];
    if encoding_rs::mem::utf16_valid_up_to(&units) < units.len() {
        return Err(throw(env, Class::Type, "ERR_INVALID_ARG_VALUE", "the string holds a lone surrogate"));
    }
    let written = encoding_rs::mem::convert_utf16_to_utf8(&units, &mut bytes);
    bytes.truncate(written);
    Ok(bytes)
}

/// The slice lives as long as the call: no JavaScript runs that could detach the array.
unsafe fn array_bytes<'call>(env: sys::napi_env, value: sys::napi_value) -> Result<&'call [u8]> {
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
        Ok(if length == 0 { &[] } else { slice::from_raw_parts(data.cast(), length) })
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

/// A number. Anything else is a `TypeError`.
pub struct Number(pub f64);

impl FromNapiValue for Number {
    #[inline(always)]
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut number = 0.0;
        // SAFETY: Node-API checks the value's type.
        if unsafe { sys::napi_get_value_double(env, value, &mut number) } != sys::Status::napi_ok {
            return Err(throw(env, Class::Type, "ERR_INVALID_ARG_TYPE", "expected a number"));
        }
        Ok(Self(number))
    }
}

impl Number {
    #[inline]
    pub fn time(&self, env: &Env) -> Result<Time> {
        Time::from_millis(self.0).or_throw(env)
    }

    /// Node-API's own conversion would take 200.5, and NaN, for whole numbers.
    #[inline]
    pub fn whole(&self, env: &Env) -> Result<i64> {
        let whole = self.0 as i64;
        if whole as f64 != self.0 {
            let message = format!("expected a whole number, not {}", self.0);
            return Err(throw(env.raw(), Class::Range, "ERR_OUT_OF_RANGE", &message));
        }
        Ok(whole)
    }
}

pub enum Class {
    Plain,
    Type,
    Range,
}

/// Throws in JavaScript, and gives the error that tells napi-rs so.
#[cold]
pub(crate) fn throw(env: sys::napi_env, class: Class, code: &str, message: &str) -> Error {
    let [code, message] =
        [code, message].map(|text| CString::new(text.replace('\0', "")).unwrap_or_default());
    let throw = match class {
        Class::Plain => sys::napi_throw_error,
        Class::Type => sys::napi_throw_type_error,
        Class::Range => sys::napi_throw_range_error,
    };
    // SAFETY: the environment is the current call's, and both strings outlive the call.
    unsafe { throw(env, code.as_ptr(), message.as_ptr()) };
    Error::from_status(Status::PendingException)
}

pub fn named<T: Named>(env: &Env, name: Option<Text<'_>>) -> Result<Option<T>> {
    name.map(|name| T::from_name(name.as_str(env)?).or_throw(env)).transpose()
}

pub fn from_json<'a, T: Deserialize<'a>>(env: &Env, json: &'a Text<'_>) -> Result<T> {
    serde_json::from_slice(json.as_ref())
        .map_err(|error| throw(env.raw(), Class::Type, "ERR_INVALID_ARG_VALUE", &error.to_string()))
}

/// A client's error, as `lib/errors.ts` describes it in JSON.
pub fn client_error(env: &Env, json: &Text<'_>) -> Result<ClientError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Described {
        Name(String),
        Code(ErrorDomain, i64),
        Chain(Vec<ErrorLink>),
    }
    match from_json(env, json)? {
        Described::Name(name) => ClientError::from_name(&name),
        Described::Code(domain, code) => ClientError::from_code(domain, code),
        Described::Chain(links) => ClientError::from_chain(&links),
    }
    .or_throw(env)
}

/// Runs `work` on the arguments of a `respond` call. The headers are names and values in turn.
#[inline]
pub fn with_response<T>(
    env: &Env,
    status: Number,
    headers: Option<Vec<Text<'_>>>,
    body: Option<Text<'_>>,
    error: Option<Text<'_>>,
    work: impl FnOnce(&Response<'_>) -> std::result::Result<T, crawlrules_core::Error>,
) -> Result<T> {
    let parts: Vec<_> = headers.iter().flatten().map(Text::as_header).collect();
    let headers: Vec<_> = parts.as_chunks().0.iter().map(|[name, value]| (&**name, &**value)).collect();
    let response = Response {
        status: status.whole(env)?,
        headers: &headers,
        body: body.as_ref().map(Text::as_ref),
        body_is_text: body.as_ref().is_some_and(|body| body.was_string),
        error: error.map(|error| client_error(env, &error)).transpose()?,
    };
    work(&response).or_throw(env)
}
