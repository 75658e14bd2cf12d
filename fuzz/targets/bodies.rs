//! Raw bodies under any stack of codings.
#![no_main]

use crawlrules_core::{BodyReader, FetchKind};

const CODINGS: [&str; 8] = ["", "gzip", "deflate", "br", "zstd", "UTF-8", "br, gzip", "gzip, zstd, deflate"];
const LIMIT: usize = 4096;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let &[choice, size, ref raw @ ..] = input else { return };
    let headers = [(b"content-encoding".as_slice(), CODINGS[usize::from(choice) % CODINGS.len()].as_bytes())];
    let read = |size| {
        let mut reader = BodyReader::new(&headers, FetchKind::Page, LIMIT);
        let _ = raw.chunks(size).all(|chunk| reader.feed(chunk));
        reader.finish(None)
    };
    let whole = read(usize::MAX);
    assert!(whole.0.len() <= LIMIT);
    assert_eq!(read(usize::from(size) + 1), whole);
});
