//! No order of failures, saves, clock jumps and late answers opens a site sooner than the profiles allow.

use crawlrules_core::bindings::*;
use crawlrules_core::*;
use fastrand::Rng;

const HOUR: i64 = 3_600_000;
const DAY: i64 = 24 * HOUR;
const ORIGIN: &str = "https://example.com";

/// Whether failures at these times, and then `now`, add up to a phase of this length.
pub fn was_watched(failures: &[i64], now: i64, length: i64) -> bool {
    let times = [failures, &[now]].concat();
    let gaps = times.windows(2).map(|pair| (pair[1] - pair[0]).clamp(0, length / 4));
    gaps.sum::<i64>() >= length && now - failures[0] >= length
}

#[derive(Default)]
struct Model {
    /// The place, in order of start, of the newest fetch that has been answered.
    newest: usize,
    /// Whether the last good answer was a file, which disallows `/private`.
    has_file: bool,
    failures: Vec<i64>,
}

impl Model {
    fn answered(&mut self, place: usize, now: i64, status: i64) {
        if place > self.newest {
            self.newest = place;
            match status {
                503 => self.failures.push(now),
                _ => (self.has_file, self.failures) = (status == 200, Vec::new()),
            }
        }
    }

    fn may_fetch(&self, now: i64, is_private: bool, profile: Profile) -> bool {
        let hold = if profile == Profile::Google { 12 * HOUR } else { 30 * DAY };
        match (self.failures.first(), self.has_file) {
            (None, has_file) => self.newest > 0 && !(has_file && is_private),
            (Some(_), false) => was_watched(&self.failures, now, hold),
            (Some(_), true) if is_private => {
                profile == Profile::Google && was_watched(&self.failures, now, 30 * DAY)
            }
            (Some(first), true) => now - first >= hold,
        }
    }
}

#[test]
fn nothing_opens_a_site_early() {
    let (mut opened_in_outage, mut late_answers) = (0, 0);
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let profile = *random.choice(Profile::ALL).unwrap();
        let mut crawler = Crawler::new("FooBot", Some(profile)).unwrap();
        let (mut model, mut now, mut started) = (Model::default(), 0, 0);
        let mut pending = Vec::<(usize, Visit)>::new();
        let steps = [0, 1000, 61_000, HOUR, 4 * HOUR, DAY, 8 * DAY, 31 * DAY, -HOUR, -9 * DAY];
        for _ in 0..150 {
            let jump = if random.u8(..40) == 0 { random.i64(-20_000..20_000) * DAY } else { 0 };
            now += jump + random.choice(steps).unwrap();
            let time = Time::from_unix_millis(now);
            let mut visit = match random.u8(..20) {
                0 => {
                    (crawler, pending) = (Crawler::load(&crawler.save()).unwrap(), Vec::new());
                    continue;
                }
                1 | 2 => {
                    crawler.load_origin(&crawler.save_origin(ORIGIN).unwrap()).unwrap();
                    continue;
                }
                3..12 if !pending.is_empty() => {
                    let (place, mut visit) = pending.swap_remove(random.usize(..pending.len()));
                    let status =
                        if random.u8(..8) == 0 { random.choice([200, 200, 404]).unwrap() } else { 503 };
                    let response = Response::new(status).with_body(b"User-agent: *\nDisallow: /private");
                    visit.respond(time, &response).unwrap();
                    late_answers += usize::from(place < model.newest);
                    model.answered(place, now, status);
                    visit
                }
                _ => crawler.visit(format!("{ORIGIN}/{}", random.choice(["private", "a"]).unwrap())).unwrap(),
            };
            match visit.next(time) {
                Step::Fetch(Fetch { kind: FetchKind::Page, url, .. }) => {
                    assert!(model.may_fetch(now, url.ends_with("private"), profile), "seed {seed}");
                    opened_in_outage += usize::from(!model.failures.is_empty());
                }
                Step::Fetch(_) => {
                    started += 1;
                    pending.push((started, visit));
                }
                _ => {}
            }
        }
    }
    assert!(opened_in_outage > 1000 && late_answers > 1000, "{opened_in_outage}, {late_answers}");
}
