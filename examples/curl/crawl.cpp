// A batch of visits, on one libcurl multi handle.
#include "crawl.hpp"

#include <string.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <list>
#include <set>

#include "fetch.hpp"
#include "links.hpp"

namespace {

constexpr double LONGEST_POLL_SECONDS = 1;

double now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

void check(CURLMcode result) {
  if (result != CURLM_OK) throw std::runtime_error(curl_multi_strerror(result));
}

// A visit's URLs are percent-encoded, so a server cannot put a control character in a row.
void print_row(const crawlrules::Visit &visit) {
  auto verdict = visit.verdict().value_or(crawlrules::Verdict(crawlrules_verdict{}));
  auto cell = [](uint32_t table, uint32_t value) { return value ? crawlrules::name(table, value) : "-"; };
  auto retry_at = visit.retry_at();
  std::cout << cell(CRAWLRULES_ENUM_OUTCOME, verdict.outcome) << '\t'
            << (verdict.status ? std::to_string(verdict.status) : "-") << '\t'
            << cell(CRAWLRULES_ENUM_FAILURE, verdict.failure) << '\t'
            << cell(CRAWLRULES_ENUM_CANONICAL, verdict.canonical) << '\t' << visit.hops().size() << '\t'
            << (retry_at ? std::to_string(std::llround(std::ceil(*retry_at))) : "-") << '\t' << visit.url()
            << '\t' << visit.final_url() << std::endl;
}

class Crawl {
 public:
  explicit Crawl(const Options &options)
      : options_(options),
        crawler_(options.agent.empty() ? options.user_agent : options.agent),
        batch_(crawler_.batch(options.parallel, 0, options.retries, options.max_wait, options.visit_flags)) {
    for (const auto &url : options.urls) {
      try {
        enqueue(crawlrules::RedirectChain(url).url());
      } catch (const crawlrules::Error &error) {
        throw std::runtime_error(url + ": " + error.what());
      }
    }
  }

  bool run() {
    std::cout << "outcome\tstatus\tfailure\tcanonical\thops\tretry_at\turl\tfinal_url\n";
    for (;;) {
      auto turn = batch_.next(now());
      if (turn.action == CRAWLRULES_ACTION_DONE) return failed_.empty();
      if (turn.action == CRAWLRULES_ACTION_WAIT) {
        transfer(std::min(turn.until.value_or(INFINITY), now() + LONGEST_POLL_SECONDS));
      } else if (turn.action == CRAWLRULES_ACTION_FETCH) {
        Job &job = jobs_.emplace_back(Job{turn.id, std::move(*turn.visit), nullptr});
        job.fetch = std::make_unique<Fetch>(multi_.get(), job.visit, job.visit.next(now()), options_);
      } else if (!failed_.count(turn.id)) {
        print_row(*turn.visit);
      }
    }
  }

 private:
  struct Job {
    uint64_t id;
    crawlrules::Visit visit;
    std::unique_ptr<Fetch> fetch;
  };

  bool enqueue(const std::string &url) {
    bool is_new = seen_.insert(url).second;
    if (is_new) batch_.add(seen_.size(), url);
    return is_new;
  }

  void transfer(double wake) {
    int wait_ms = static_cast<int>(std::ceil(std::max(0.0, wake - now()) * 1000));
    int unused;
    check(curl_multi_poll(multi_.get(), nullptr, 0, wait_ms, nullptr));
    check(curl_multi_perform(multi_.get(), &unused));
    while (CURLMsg *message = curl_multi_info_read(multi_.get(), &unused)) {
      if (message->msg != CURLMSG_DONE) continue;
      auto owns_it = [&](const Job &job) { return job.fetch->easy() == message->easy_handle; };
      auto job = std::find_if(jobs_.begin(), jobs_.end(), owns_it);
      finish_fetch(*job, message->data.result);
      batch_.resume(job->id, std::move(job->visit));
      jobs_.erase(job);
    }
  }

  void finish_fetch(Job &job, CURLcode result) {
    try {
      job.fetch->report(now(), result);
    } catch (const crawlrules::Error &error) {
      std::cerr << "crawl: " << job.visit.url() << ": " << curl_easy_strerror(result) << ": " << error.what()
                << '\n';
      failed_.insert(job.id);
      return job.visit.cancel();
    }
    follow_links(job.visit, *job.fetch);
  }

  // Only within the origin that was asked for: each link starts a new visit, which gets the user's headers.
  void follow_links(const crawlrules::Visit &visit, const Fetch &page) {
    auto verdict = visit.verdict();
    if (links_followed_ == options_.links || !verdict || verdict->directives.nofollow) return;
    if (verdict->outcome != CRAWLRULES_OUTCOME_OK && verdict->outcome != CRAWLRULES_OUTCOME_NOINDEX) return;
    if (!strcasestr(page.header("Content-Type").c_str(), "html")) return;
    seen_.insert(visit.final_url());
    auto origin = crawlrules::robots_url(visit.url());
    for (const auto &link : find_links(visit.final_url(), page.body())) {
      if (links_followed_ < options_.links && crawlrules::robots_url(link) == origin && enqueue(link))
        ++links_followed_;
    }
  }

  const Options &options_;
  crawlrules::Crawler crawler_;
  crawlrules::Batch batch_;
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::list<Job> jobs_;
  std::set<std::string> seen_;
  size_t links_followed_ = 0;
  // Visits that ended in a fault on our side.
  std::set<uint64_t> failed_;
};

}  // namespace

bool crawl(const Options &options) { return Crawl(options).run(); }
