//! Native objects, which JavaScript holds as numbers.
//!
//! Node-API finalises its own objects only between turns of the event loop, so even one that was disposed of
//! would go on taking memory in a synchronous loop.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue};
use napi::{Env, Result, sys};
use napi_derive::napi;
use slab::Slab;

use crate::errors::throw;

thread_local! {
    /// Each object with the bytes reported to V8 for it. A worker's objects end with its thread.
    static OBJECTS: RefCell<Slab<(Rc<dyn Any>, i64)>> = const { RefCell::new(Slab::new()) };
}

/// An object, and the bytes that it holds. Telling V8 of them hastens collection.
pub struct Handle<T>(Rc<RefCell<T>>, usize);

impl<T> Handle<T> {
    pub fn new(object: T, bytes: usize) -> Self {
        Self(Rc::new(RefCell::new(object)), bytes)
    }
}

impl<T> std::ops::Deref for Handle<T> {
    type Target = RefCell<T>;

    fn deref(&self) -> &RefCell<T> {
        &self.0
    }
}

impl<T: 'static> ToNapiValue for Handle<T> {
    unsafe fn to_napi_value(env: sys::napi_env, Self(object, bytes): Self) -> Result<sys::napi_value> {
        Env::from(env).adjust_external_memory(bytes as i64)?;
        let number = OBJECTS.with_borrow_mut(|objects| objects.insert((object, bytes as i64)));
        // SAFETY: the caller's environment is passed on.
        unsafe { u32::to_napi_value(env, number as u32) }
    }
}

impl<T: 'static> FromNapiValue for Handle<T> {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        // SAFETY: the caller's environment and value are passed on.
        let number = unsafe { u32::from_napi_value(env, value) }.unwrap_or(u32::MAX);
        let object = OBJECTS.with_borrow(|objects| objects.get(number as usize)?.0.clone().downcast().ok());
        let refuse = || {
            throw(&env.into(), "ERR_INVALID_THIS", "the object has been disposed of, or is of another class")
        };
        object.map(|object| Self(object, 0)).ok_or_else(refuse)
    }
}

#[napi(catch_unwind)]
pub fn free(env: &Env, handle: u32) -> Result<()> {
    let freed = OBJECTS.with_borrow_mut(|objects| objects.try_remove(handle as usize));
    env.adjust_external_memory(freed.map_or(0, |(_, bytes)| -bytes)).map(drop)
}
