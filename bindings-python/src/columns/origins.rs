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

struct Start {
    text: Box<[u8]>,
    file: Option<usize>,
}

pub struct Origins<'a> {
    agent: Agent,
    profile: Option<Profile>,
    files: Vec<File<'a>>,
    by_origin: HashMap<String, usize>,
    /// Each spelling of a scheme and authority, as a place in `starts`, so that it is parsed once.
    by_start: HashMap<Box<[u8]>, usize>,
    starts: Vec<Start>,
    /// The start of the URL before, which is tried first while one origin's URLs come together.
    latest: usize,
    in_a_run: bool,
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
        Ok(Self {
            agent,
            profile,
            files,
            by_origin,
            by_start: HashMap::default(),
            starts: Vec::new(),
            latest: 0,
            in_a_run: false,
        })
    }

    #[inline]
    pub fn governing(&mut self, url: &[u8]) -> Result<Option<&core::Robots>, Error> {
        let known = self.known_start(url).map(|start| start.file);
        let Some(place) = known.map_or_else(|| self.look_up(url), Ok)? else { return Ok(None) };
        let file = &mut self.files[place];
        if let File::Body(body) = file {
            *file = File::Compiled(Cow::Owned(core::Robots::for_agent(body, &self.agent, self.profile)));
        }
        Ok(if let File::Compiled(robots) = file { Some(robots) } else { None })
    }

    #[inline]
    fn known_start(&mut self, url: &[u8]) -> Option<&Start> {
        if !(self.in_a_run && url.starts_with(&self.starts[self.latest].text)) {
            let found = *self.by_start.get(start_of(url)?)?;
            (self.in_a_run, self.latest) = (found == self.latest, found);
        }
        Some(&self.starts[self.latest])
    }

    fn look_up(&mut self, url: &[u8]) -> Result<Option<usize>, Error> {
        let place = |url: &[u8]| Ok(self.by_origin.get(&*HttpUrl::parse(url)?.origin()).copied());
        // A start that parses alone holds the whole authority, so every URL with that start shares its origin.
        match start_of(url).map(|start| (start, place(start))) {
            Some((start, Ok(file))) => {
                self.by_start.insert(start.into(), self.starts.len());
                self.starts.push(Start { text: start.into(), file });
                Ok(file)
            }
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
