//! The hottest functions, exported through Node-API itself.
//!
//! `#[napi]` tracks borrows of class instances around each call, which takes a sixth of a check. These
//! functions borrow none.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use napi::bindgen_prelude::*;
use napi::{JsError, sys};
use napi_derive::napi;

use crate::{crawler, robots};

/// Runs `work` on a call's arguments, and throws what goes wrong.
#[inline(always)]
unsafe fn call<const COUNT: usize, T: ToNapiValue>(
    env: sys::napi_env,
    info: sys::napi_callback_info,
    work: impl FnOnce([sys::napi_value; COUNT]) -> Result<T>,
) -> sys::napi_value {
    let (mut count, mut values) = (COUNT, [ptr::null_mut(); COUNT]);
    // SAFETY: both are the current call's. Node-API fills every slot, with `undefined` if arguments run out.
    let work = AssertUnwindSafe(|| unsafe {
        let (this, data) = (ptr::null_mut(), ptr::null_mut());
        check_status!(sys::napi_get_cb_info(env, info, &mut count, values.as_mut_ptr(), this, data))?;
        T::to_napi_value(env, work(values)?)
    });
    catch_unwind(work).unwrap_or_else(|panic| Err(panic_to_error(panic))).unwrap_or_else(|error| {
        // SAFETY: as above. This leaves an exception that is already pending as it is.
        unsafe { JsError::from(error).throw_into(env) };
        ptr::null_mut()
    })
}

macro_rules! export {
    ($($name:literal: $module:ident::$function:ident($($argument:ident),+);)+) => {
        #[napi(module_exports)]
        pub fn export_direct(mut exports: Object<'_>, env: Env) -> Result<()> {
            $({
                unsafe extern "C" fn callback(env: sys::napi_env, info: sys::napi_callback_info) -> sys::napi_value {
                    // SAFETY: Node calls this with the current environment and call.
                    unsafe {
                        call(env, info, |[$($argument),+]| {
                            $module::$function(&env.into(), $(FromNapiValue::from_napi_value(env, $argument)?),+)
                        })
                    }
                }
                exports.set($name, env.create_function::<(), ()>($name, callback)?)?;
            })+
            Ok(())
        }
    };
}

export! {
    "robotsCompile": robots::compile(slot, body, agent, profile, verbatim);
    "robotsAllowed": robots::allowed(robots, url);
    "robotsExplain": robots::explain(robots, url);
    "visitNew": crawler::visit_new(crawler, url, max_wait, private);
    "visitNext": crawler::visit_next(visit, now);
    "visitFetchUrl": crawler::visit_fetch_url(visit, now);
    "visitRespond": crawler::visit_respond(visit, now, status, headers, body, error);
}
