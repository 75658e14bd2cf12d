//! Numbers, times and enum names, checked as they cross.

use crawlrules_core::Time;
use crawlrules_core::bindings::Named;
use napi::bindgen_prelude::*;
use napi::sys;

use crate::errors::{OrThrow, throw, wrong_type};
use crate::text::Text;

/// Any number. Anything else is a `TypeError`.
pub struct Float(pub f64);
/// Node-API's own conversion would take 200.5, and NaN, for whole numbers.
pub struct Whole(pub i64);
/// Unix milliseconds.
pub struct Millis(pub Time);
/// An enum's value, as its name.
pub struct Name<T>(pub T);

pub fn millis(time: Option<Time>) -> Option<f64> {
    time.map(|time| time.millis() as f64)
}

// SAFETY, for each below: the caller's environment and value are passed on.

impl FromNapiValue for Float {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        unsafe { f64::from_napi_value(env, value) }.map(Self).map_err(|_| wrong_type(&env.into(), "a number"))
    }
}

impl FromNapiValue for Whole {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let Float(number) = unsafe { Float::from_napi_value(env, value) }?;
        if number as i64 as f64 != number {
            return Err(throw(
                &env.into(),
                "ERR_OUT_OF_RANGE",
                &format!("expected a whole number, not {number}"),
            ));
        }
        Ok(Self(number as i64))
    }
}

impl FromNapiValue for Millis {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        Time::from_millis(unsafe { Float::from_napi_value(env, value) }?.0).map(Self).or_throw(&env.into())
    }
}

impl<T: Named> FromNapiValue for Name<T> {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let (name, env) = (unsafe { Text::from_napi_value(env, value) }?, env.into());
        T::from_name(name.as_str(&env)?).map(Self).or_throw(&env)
    }
}

impl<T: Named> ToNapiValue for Name<T> {
    unsafe fn to_napi_value(env: sys::napi_env, value: Self) -> Result<sys::napi_value> {
        unsafe { <&str>::to_napi_value(env, value.0.name()) }
    }
}
