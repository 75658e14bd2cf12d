//! A response's body, from the bytes that arrive to the bytes that are judged.

use alloc::vec::Vec;

use super::codings::Coding;
use crate::{ClientError, Failure, FetchKind, Header, Response, limits};

/// A coded body is first decoded at this size, and again each time that it has grown fourfold, to see if it is enough.
const FIRST_TRIAL: usize = 64 * 1024;
/// What a coded body may take beyond its limit. A zstd decoder holds back a window, which RFC 9659 keeps to 8 MiB.
const CODING_ROOM: usize = 9 << 20;

/// Takes a body's raw chunks, says when to stop reading, and decodes gzip, deflate, br and zstd within a size limit.
///
/// [`crate::Visit::body_reader`] makes one for a visit's fetch.
#[derive(Debug)]
pub struct BodyReader {
    /// In the order in which they were applied.
    codings: Vec<Coding>,
    kind: FetchKind,
    limit: usize,
    raw: Vec<u8>,
    next_trial: usize,
    /// The decoded body, once that has reached the limit.
    full: Option<Vec<u8>>,
    client_decodes: bool,
    /// Whether it is chunked on a connection that closes after it.
    ends_by_closing: bool,
}

impl BodyReader {
    /// For a response with these headers. It keeps at most `limit` bytes, after decoding.
    pub fn new(headers: &[Header<'_>], kind: FetchKind, limit: usize) -> Self {
        let response = Response::new(200).with_headers(headers);
        let lists = response.all("content-encoding").chain(response.all("transfer-encoding"));
        let codings = lists.flat_map(|list| list.split(|&byte| byte == b',')).filter_map(Coding::named);
        let length =
            response.first("content-length").and_then(|value| str::from_utf8(value).ok()?.parse().ok());
        let has = |name, word: &[u8]| {
            response
                .all(name)
                .flat_map(|list| list.split(|&byte| byte == b','))
                .any(|found| found.trim_ascii().eq_ignore_ascii_case(word))
        };
        Self {
            codings: codings.take(limits::CODINGS + 1).collect(),
            kind,
            limit,
            raw: Vec::with_capacity(length.unwrap_or(0).min(limit).min(1 << 20)),
            next_trial: FIRST_TRIAL,
            full: None,
            client_decodes: false,
            ends_by_closing: has("transfer-encoding", b"chunked") && has("connection", b"close"),
        }
    }

    /// Says that the client hides the raw bytes, and gives what it has decoded itself.
    ///
    /// Such clients pass off a stream that was cut as whole. So a robots.txt file that came coded is then a `decoding`
    /// failure: ask for it with `Accept-Encoding: identity`. So is one that came chunked on a closing connection, where
    /// Node's `fetch` does not miss the last chunk.
    pub fn decoded_by_client(self) -> Self {
        Self { client_decodes: true, ..self }
    }

    fn raw_limit(&self) -> usize {
        let is_plain =
            self.codings.is_empty() && (self.kind == FetchKind::Page || Coding::of(&self.raw).is_none());
        if is_plain { self.limit } else { self.limit.saturating_add(CODING_ROOM) }
    }

    /// Takes the next chunk, and says whether more is wanted.
    pub fn feed(&mut self, chunk: &[u8]) -> bool {
        if self.full.is_some() || self.raw.len() >= self.raw_limit() {
            return false;
        }
        let room = self.limit.saturating_add(CODING_ROOM) - self.raw.len();
        self.raw.extend_from_slice(&chunk[..chunk.len().min(room)]);
        let is_due = self.raw.len() >= self.next_trial;
        if is_due && let Some((body, _)) = self.decode() {
            // A body that hardly shrank is enough soon after its coded size passes the limit.
            self.next_trial =
                (4 * self.raw.len()).min(self.raw.len().max(self.limit).saturating_add(self.limit / 4));
            self.full = Some(body).filter(|body| body.len() >= self.limit);
        }
        self.full.is_none() && self.raw.len() < self.raw_limit()
    }

    /// The body and whether it is sound, or `None` if the raw bytes are the body.
    fn decode(&self) -> Option<(Vec<u8>, bool)> {
        let shown = Coding::of(&self.raw);
        let is_known = |coding: &Coding| *coding != Coding::Unknown;
        let codings = match (self.kind, self.codings.iter().any(is_known)) {
            _ if self.raw.is_empty() && !self.client_decodes => return None,
            (FetchKind::Robots, _) if self.client_decodes && self.ends_by_closing => {
                return Some((Vec::new(), false));
            }
            (FetchKind::Robots, true) if self.client_decodes && shown.is_none() => {
                return Some((Vec::new(), false));
            }
            (FetchKind::Page, true) if self.client_decodes && shown.is_none() => return None,
            // Read as it is, a file that is compressed and does not say so would have no rules.
            (FetchKind::Robots, false) if shown.is_some() => shown.as_slice(),
            _ if self.codings.len() > limits::CODINGS => return Some((Vec::new(), false)),
            _ => &self.codings,
        };
        // What an unknown coding did shows only in the end, as whether the body is text.
        let (known, unknown): (Vec<Coding>, Vec<_>) = codings.iter().partition(|coding| is_known(coding));
        let codings = [unknown, known].concat();
        let (mut body, mut is_sound) = (None::<Vec<u8>>, true);
        for (place, coding) in codings.iter().enumerate().rev() {
            let limit = if codings[..place].iter().all(|coding| !is_known(coding)) {
                self.limit
            } else {
                self.raw_limit()
            };
            let (plain, is_whole) = coding.undo(body.as_ref().unwrap_or(&self.raw), limit);
            is_sound &= is_whole;
            body = Some(plain.into_owned());
        }
        body.map(|body| (body, is_sound && self.raw.len() < self.raw_limit()))
    }

    /// For bindings: [`Self::finish`], with the error as a failure, which is all that can end a body.
    #[doc(hidden)]
    pub fn finish_as_failure(self, error: Option<ClientError>) -> (Vec<u8>, Option<Failure>) {
        let (body, error) = self.finish(error);
        (body, error.map(|error| error.verdict().failure().unwrap_or(Failure::Other)))
    }

    /// The body, and the error to report with it. `error` is whatever ended the transfer early, which is no fault once
    /// the limit has been reached.
    pub fn finish(mut self, error: Option<ClientError>) -> (Vec<u8>, Option<ClientError>) {
        let decoded = self.full.take().map(|body| (body, true)).or_else(|| self.decode());
        let (mut body, is_sound) = decoded.unwrap_or((self.raw, true));
        body.truncate(self.limit);
        let error =
            error.or((!is_sound).then_some(Failure::Decoding.into())).filter(|_| body.len() < self.limit);
        (body, error)
    }
}
