//! A small compiled file as raw bytes, which a binding can hand to its language's garbage collector.
//!
//! Unlike saved data this is the memory layout itself, so it is quick to make and to read, and only the
//! build that made it may read it.

use alloc::vec::Vec;

use super::Robots;
use super::matcher::Matcher;

impl Robots {
    /// Replaces `out` with a snapshot, and gives it. There is none for a large file.
    #[doc(hidden)]
    pub fn snapshot<'a>(&self, out: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        let (counts, buffer, entries) = self.matcher.parts()?;
        let parts = [buffer, entries, &self.sitemaps];
        let lengths = parts.map(<[u8]>::len);
        if lengths.iter().sum::<usize>() > MOST_BYTES {
            return None;
        }
        let mut header = [0; 64];
        let fields = (self.profile, self.verbatim, self.unread, self.crawl_delay, counts, lengths);
        out.clear();
        out.extend_from_slice(postcard::to_slice(&fields, &mut header).ok()?);
        parts.iter().for_each(|part| out.extend_from_slice(part));
        Some(out)
    }

    /// Reads what [`Self::snapshot`] gave. Other bytes may give wrong answers, or panic.
    #[doc(hidden)]
    pub fn from_snapshot(snapshot: &[u8]) -> Option<Self> {
        let ((profile, verbatim, unread, crawl_delay, counts, lengths), mut rest) =
            postcard::take_from_bytes::<(_, _, _, _, _, [usize; 3])>(snapshot).ok()?;
        let [buffer, entries, sitemaps] = lengths.map(|length| rest.split_off(..length));
        let matcher = Matcher::from_parts(counts, buffer?, entries?);
        Some(Self { matcher, sitemaps: sitemaps?.into(), crawl_delay, profile, verbatim, unread })
    }
}

/// Beside compiling more than this, a binding's own costs are slight.
const MOST_BYTES: usize = 16 * 1024;
