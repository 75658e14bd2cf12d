//! One line of an access log.
#![no_main]

#[path = "../../site/src/logs/line.rs"]
mod line;

libfuzzer_sys::fuzz_target!(|input: &[u8]| match line::parse_log_line(input) {
    // Undoing escapes never lengthens a field.
    Ok(request) => assert!(request.target.len() + request.agent.len() + request.client.len() <= input.len()),
    Err(reason) => assert!(!reason.is_empty()),
});
