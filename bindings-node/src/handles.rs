//! Native objects, which JavaScript holds as numbers and frees through a `FinalizationRegistry`.
//!
//! A Node-API external costs several times as much to make and to finalise as a whole visit does.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use napi::bindgen_prelude::FromNapiValue;
use napi::{Env, Result, sys};
use napi_derive::napi;
use slab::Slab;

use crate::arguments::{Class, throw};

thread_local! {
    /// Each object with the bytes reported to V8 for it. A worker's objects end with its thread.
    static OBJECTS: RefCell<Slab<(Rc<dyn Any>, i64)>> = const { RefCell::new(Slab::new()) };
}

/// Keeps an object, and gives its handle. Telling V8 about `bytes` of it hastens collection.
pub fn keep<T: 'static>(env: &Env, object: T, bytes: usize) -> Result<u32> {
    if bytes > 0 {
        env.adjust_external_memory(bytes as i64)?;
    }
    Ok(OBJECTS.with_borrow_mut(|objects| objects.insert((Rc::new(RefCell::new(object)), bytes as i64)))
        as u32)
}

#[napi(catch_unwind)]
pub fn free(env: &Env, handle: u32) -> Result<()> {
    if let Some((_object, bytes @ 1..)) =
        OBJECTS.with_borrow_mut(|objects| objects.try_remove(handle as usize))
    {
        env.adjust_external_memory(-bytes)?;
    }
    Ok(())
}

/// The object behind a handle argument.
pub struct Held<T>(Rc<RefCell<T>>);

impl<T> std::ops::Deref for Held<T> {
    type Target = RefCell<T>;

    fn deref(&self) -> &RefCell<T> {
        &self.0
    }
}

impl<T: 'static> FromNapiValue for Held<T> {
    #[inline(always)]
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        // SAFETY: the caller's environment and value are passed on.
        let handle = unsafe { u32::from_napi_value(env, value) }?;
        let object = OBJECTS.with_borrow(|objects| objects.get(handle as usize)?.0.clone().downcast().ok());
        object.map(Self).ok_or_else(|| throw(env, Class::Type, "ERR_INVALID_THIS", "no such native object"))
    }
}
