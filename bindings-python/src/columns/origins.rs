//! Which of the supplied robots.txt files governs a URL.

use std::borrow::Cow;

use crawlrules_core as core;
use crawlrules_core::{Agent, Error, HttpUrl, Profile};
use foldhash::HashMap;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::{Text, wrong_type};
use crate::results::OrRaise;
use crate::robots::Robots;

enum File<'a> {
    /// Compiled when a URL first needs it, as one partition of a table meets few of the origins.
    Body(Cow<'a, [u8]>),
    Compiled(Cow<'a, core::Robots>),
}

pub struct Origins<'a> {
    agent: Agent,
    profile: Option<Profile>,
    files: Vec<File<'a>>,
    by_origin: HashMap<String, usize>,
    /// What each spelling of a scheme and authority led to, so that it is parsed once.
    by_start: HashMap<Box<[u8]>, Option<usize>>,
}

impl<'a> Origins<'a> {
    pub fn new(
        supplied: &'a [(Bound<'_, PyAny>, Bound<'_, PyAny>)],
        agent: Agent,
        profile: Option<Profile>,
    ) -> PyResult<Self> {
        let (mut files, mut by_origin) = (Vec::new(), HashMap::default());
        for (key, file) in supplied.iter().filter(|(_, file)| !file.is_none()) {
            let url = HttpUrl::parse(key.extract::<Text<'_>>()?).or_raise()?;
            if by_origin.insert(url.origin().into_owned(), files.len()).is_some() {
                return Err(PyValueError::new_err(format!("two keys name the origin {}", url.origin())));
            }
            files.push(match (file.cast::<Robots>(), file.extract::<Text<'_>>()) {
                (Ok(robots), _) => File::Compiled(Cow::Borrowed(&robots.get().0)),
                (_, Ok(body)) => File::Body(body.bytes),
                _ => return Err(wrong_type("a Robots, a file's body or None for each origin", file)),
            });
        }
        Ok(Self { agent, profile, files, by_origin, by_start: HashMap::default() })
    }

    #[inline]
    pub fn governing(&mut self, url: &[u8]) -> Result<Option<&core::Robots>, Error> {
        let known = start_of(url).and_then(|start| self.by_start.get(start).copied());
        let Some(place) = known.map_or_else(|| self.look_up(url), Ok)? else { return Ok(None) };
        let file = &mut self.files[place];
        if let File::Body(body) = file {
            *file = File::Compiled(Cow::Owned(core::Robots::for_agent(body, &self.agent, self.profile)));
        }
        Ok(if let File::Compiled(robots) = file { Some(robots) } else { None })
    }

    fn look_up(&mut self, url: &[u8]) -> Result<Option<usize>, Error> {
        let place = |url: &[u8]| Ok(self.by_origin.get(&*HttpUrl::parse(url)?.origin()).copied());
        // A start that parses alone holds the whole authority, so every URL with that start shares its origin.
        match start_of(url).map(|start| (start, place(start))) {
            Some((start, Ok(found))) => Ok(*self.by_start.entry(start.into()).or_insert(found)),
            _ => place(url),
        }
    }
}

/// The URL up to and including the slash that starts its path, if it is spelt the usual way.
#[inline]
fn start_of(url: &[u8]) -> Option<&[u8]> {
    const SCHEME: usize = "https://".len();
    Some(&url[..=SCHEME + memchr::memchr(b'/', url.get(SCHEME..)?)?])
}
