//! robots.txt read and matched in the plainest way, as an oracle. It shares no code with the crate.

use crawlrules_core::Profile;

/// The crawler that the oracle answers for. It has no fallback group and no special habits.
pub const AGENT: &str = "FooBot";

struct Rule {
    pattern: Vec<u8>,
    allows: bool,
    line: u32,
}

pub struct NaiveRobots {
    rules: Vec<Rule>,
    follows_rfc: bool,
}

impl NaiveRobots {
    /// For a file of at most 500 KiB that is not UTF-16.
    pub fn new(body: &[u8], profile: Profile) -> Self {
        let follows_rfc = profile == Profile::Rfc9309;
        let (mut own_rules, mut star_rules) = (Vec::new(), Vec::new());
        let (mut is_named, mut in_own, mut in_star, mut after_rule) = (false, false, false, false);
        for (line, text) in (1..).zip(lines(body)) {
            let Some((key, value)) = key_and_value(text) else { continue };
            let key_is = |names: &[&str]| names.iter().any(|name| key.starts_with(name.as_bytes()));
            let allows = key_is(&["allow"]);
            if key_is(&["user-agent", "useragent", "user agent"]) {
                if std::mem::take(&mut after_rule) {
                    (in_own, in_star) = (false, false);
                }
                let name = value.split(|byte| !byte.is_ascii_alphabetic() && !b"_-".contains(byte)).next();
                in_own |= name.is_some_and(|name| name.eq_ignore_ascii_case(AGENT.as_bytes()));
                in_star |= value.split(is_space).next() == Some(b"*");
                is_named |= in_own;
            } else if allows
                || key_is(&["disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"])
            {
                after_rule = true;
                let rules = match (in_own, in_star) {
                    (true, _) => &mut own_rules,
                    (false, true) => &mut star_rules,
                    (false, false) => continue,
                };
                if !matches!(value, [] | [b'/' | b'*', ..]) {
                    continue;
                }
                let pattern = spelt(value, follows_rfc, true);
                let directory = pattern.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
                if allows && !follows_rfc && pattern[directory..].starts_with(b"index.htm") {
                    rules.push(Rule { pattern: [&pattern[..directory], b"$"].concat(), allows, line });
                }
                rules.push(Rule { pattern, allows, line });
            }
        }
        Self { rules: if is_named { own_rules } else { star_rules }, follows_rfc }
    }

    /// The answer and its deciding line, for a path and query that start with a slash.
    pub fn check(&self, path: &str) -> (bool, Option<u32>) {
        let url = url::Url::parse(&format!("http://example.com{path}")).expect("any path is valid");
        let sent = &url[url::Position::BeforePath..url::Position::AfterQuery];
        let path = spelt(sent.as_bytes(), self.follows_rfc, false);
        if self.follows_rfc && path == b"/robots.txt" {
            return (true, None);
        }
        let matching = self.rules.iter().filter(|rule| matches(&rule.pattern, &path));
        let best =
            matching.max_by_key(|rule| (rule.pattern.len(), rule.allows, std::cmp::Reverse(rule.line)));
        best.map_or((true, None), |rule| (rule.allows || rule.pattern.is_empty(), Some(rule.line)))
    }
}

fn lines(body: &[u8]) -> Vec<&[u8]> {
    let mark = body.iter().zip(b"\xef\xbb\xbf").take_while(|(found, wanted)| found == wanted).count();
    let ended_by_feed = body[mark..].split(|&byte| byte == b'\n');
    ended_by_feed
        .flat_map(|text| text.strip_suffix(b"\r").unwrap_or(text).split(|&byte| byte == b'\r'))
        .collect()
}

fn is_space(byte: &u8) -> bool {
    b" \t\n\x0b\x0c\r".contains(byte)
}

fn trim(text: &[u8]) -> &[u8] {
    let start = text.iter().take_while(|byte| is_space(byte)).count();
    let end = text.iter().rposition(|byte| !is_space(byte)).map_or(start, |last| last + 1);
    &text[start..end]
}

fn key_and_value(line: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    // Google's parser keeps 16,663 bytes of a line, as a C string.
    let line = trim(line[..line.len().min(16_663)].split(|byte| b"#\0".contains(byte)).next()?);
    let words: Vec<_> = line.split(|byte| b" \t".contains(byte)).filter(|word| !word.is_empty()).collect();
    let (key, value) = match (line.iter().position(|&byte| byte == b':'), words.as_slice()) {
        (Some(colon), _) => (&line[..colon], &line[colon + 1..]),
        (None, [key, value]) => (*key, *value),
        _ => return None,
    };
    Some((trim(key).to_ascii_lowercase(), trim(value)))
}

fn spelt(mut text: &[u8], follows_rfc: bool, is_pattern: bool) -> Vec<u8> {
    let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut out = Vec::new();
    loop {
        let (byte, is_bare, rest) = match *text {
            [] => return out,
            [b'%', high, low, ref rest @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                let byte = digit(high) * 16 + digit(low);
                (byte, follows_rfc && is_unreserved(byte), rest)
            }
            [byte, ref rest @ ..] => {
                let is_operator = is_pattern && (byte == b'*' || byte == b'$' && rest.is_empty());
                let is_url_byte = is_unreserved(byte) || b"/?&=:;,+()@!%".contains(&byte);
                (byte, if follows_rfc { is_operator || is_url_byte } else { byte.is_ascii() }, rest)
            }
        };
        if is_bare {
            out.push(byte)
        } else {
            out.extend(format!("%{byte:02X}").bytes())
        }
        text = rest;
    }
}

/// Follows every place in the path that the pattern so far can have reached.
fn matches(pattern: &[u8], path: &[u8]) -> bool {
    let unanchored = pattern.strip_suffix(b"$").unwrap_or(pattern);
    let mut places = vec![0];
    for byte in unanchored {
        if *byte == b'*' {
            places = (places[0]..=path.len()).collect();
        } else {
            places.retain(|&at| path.get(at) == Some(byte));
            places.iter_mut().for_each(|at| *at += 1);
        }
        if places.is_empty() {
            return false;
        }
    }
    unanchored.len() == pattern.len() || places.contains(&path.len())
}
