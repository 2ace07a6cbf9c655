#include "report/stories.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/story.h"

namespace kverdict::report {
namespace {

using decisions::NoteOf;

constexpr size_t kStoriesTold = 10;
constexpr size_t kLinksTold = 5;
constexpr size_t kShownOfOneRule = 5;
constexpr size_t kLongestChain = 8;

// Kind, namespace and name.
using SubjectKey = std::tuple<absl::string_view, absl::string_view, absl::string_view>;

template <typename Reference>
SubjectKey KeyOf(const Reference& object) {
  return {object.kind(), object.namespace_(), object.name()};
}

struct Member {
  Row* row;
  causes::Story story;
  std::string name;

  const v1::Subject& subject() const { return row->result->subject(); }
  std::string KeyFor(const v1::Finding& finding) const {
    return causes::CauseKey(finding, subject().name());
  }
};

// The subjects that have one cause.
struct Group {
  std::vector<Member*> members;
  Group* holder = nullptr;  // The group of the Machine that they wait for.
  absl::flat_hash_set<std::string> told = {};
  size_t depth = 0;  // How many holders follow.

  const Member& first() const { return *members.front(); }
};

const v1::ObjectReference* FirstRelated(const v1::Finding& finding) {
  return finding.related_objects().empty() ? nullptr : &finding.related_objects(0);
}

const v1::ObjectReference* HolderOf(const Member& member) {
  return member.story.held_by.empty() ? nullptr : FirstRelated(*member.story.held_by.front());
}

std::deque<Member> MembersOf(Report& report) {
  std::deque<Member> members;
  for (Section& section : report.sections) {
    for (Row& row : section.rows) {
      if (row.severity < v1::SEVERITY_WARNING || row.result->has_error()) continue;
      const v1::Subject& subject = row.result->subject();
      std::string name = subject.kind() == "Machine" ? "" : subject.kind() + "/";
      if (section.shows_namespaces) name.insert(0, subject.namespace_() + "/");
      members.push_back({&row, causes::StoryOf(*row.result), name + subject.name()});
    }
  }
  return members;
}

// A health check's near miss that a sick Machine's story tells already.
void DropRetold(std::deque<Member>& members) {
  std::set<std::pair<absl::string_view, SubjectKey>> told;
  for (const Member& member : members) {
    for (const v1::Finding* finding : member.story.findings) {
      const v1::ObjectReference* about = FirstRelated(*finding);
      if (about != nullptr) told.emplace(finding->rule(), KeyOf(*about));
    }
  }
  for (Member& member : members) {
    if (!member.row->result->has_remediation() || member.story.findings.empty()) continue;
    if (told.contains({member.story.findings.front()->rule(), KeyOf(member.subject())})) {
      member.story = {};
    }
  }
}

std::deque<Group> GroupByCause(std::deque<Member>& members, bool verbose) {
  std::deque<Group> groups;
  absl::flat_hash_map<std::string, Group*> by_cause;
  absl::flat_hash_map<SubjectKey, Group*> by_subject;
  for (Member& member : members) {
    if (member.story.findings.empty()) continue;
    const v1::ObjectReference* holder = HolderOf(member);
    Group*& group =
        by_cause[absl::StrCat(member.subject().kind(), " ", member.subject().namespace_(), " ",
                              holder == nullptr ? "" : holder->name(), " ",
                              member.KeyFor(*member.story.findings.front()))];
    if (group == nullptr) group = &groups.emplace_back();
    group->members.push_back(&member);
    by_subject.emplace(KeyOf(member.subject()), group);
  }
  // One that only waits for a Machine needs a story only if that Machine has none here.
  for (Member& member : members) {
    const v1::ObjectReference* holder = HolderOf(member);
    if (!member.story.findings.empty() || holder == nullptr) continue;
    if (!by_subject.contains(KeyOf(*holder))) {
      groups.push_back({{&member}});
    } else if (!verbose) {
      std::erase_if(member.row->summary.notes, [](const Note& note) {
        return note.rule == "cause.held-by" || absl::StartsWith(note.rule, "replicas.");
      });
      member.row->summary.notes.push_back({"", absl::StrCat("It waits for ", holder->name(), ".")});
    }
  }
  for (Group& group : groups) {
    const v1::ObjectReference* holder = HolderOf(group.first());
    const auto found = holder == nullptr ? by_subject.end() : by_subject.find(KeyOf(*holder));
    if (found == by_subject.end()) continue;
    const Group* end = found->second;
    for (size_t i = 0; end != &group && end->holder != nullptr && i < kLongestChain; ++i) {
      end = end->holder;
    }
    // Two Machines can each wait for the other.
    if (end != &group && end->holder == nullptr) group.holder = found->second;
  }
  return groups;
}

std::string NameWithNode(const Member& member) {
  const v1::ObjectReference* about = FirstRelated(*member.story.findings.front());
  const bool other_name =
      about != nullptr && about->kind() == "Node" && about->name() != member.subject().name();
  return other_name ? absl::StrCat(member.name, " (", about->name(), ")") : member.name;
}

// Adds the keys of the findings that it tells to the group's.
Link LinkOf(Group& group) {
  Link link;
  link.subject_count = group.members.size();
  link.subject_kind = group.first().subject().kind();
  std::map<std::string, size_t> by_state;
  for (const Member* member : group.members) {
    const auto [entry, added] =
        by_state.try_emplace(causes::StateKey(member->story.state), link.affected.size());
    if (added) link.affected.push_back({member->story.state, {}});
    link.affected[entry->second].names.push_back(member == &group.first() ? member->name
                                                                          : NameWithNode(*member));
    if (!added) continue;
    for (const v1::Finding* finding : member->story.findings) {
      if (!group.told.insert(member->KeyFor(*finding)).second) continue;
      if (group.told.size() == 1) {
        link.cause = NoteOf(*finding);
      } else {
        link.context.push_back(NoteOf(*finding));
        link.context.back().label = member->name;
      }
    }
  }
  return link;
}

void AddStep(const v1::Finding& finding, std::string label, Story& story) {
  Note step = NoteOf(finding);
  step.label = std::move(label);
  const auto repeats = [&step](const Note& earlier) { return earlier.remedy == step.remedy; };
  if (!step.remedy.empty() && std::ranges::none_of(story.steps, repeats)) {
    story.steps.push_back(std::move(step));
  }
}

// `chain` ends with its root.
Story Tell(const std::vector<Group*>& chain) {
  Story story;
  for (Group* group : chain) {
    story.links.push_back(LinkOf(*group));
    for (const Member* member : group->members) {
      story.severity = std::max(story.severity, member->row->severity);
    }
  }
  const Member& root = chain.back()->first();
  for (const v1::Finding* held_by : root.story.held_by) {
    story.links.push_back({{}, 0, "", NoteOf(*held_by), {}});
  }
  const bool root_is_held =
      !root.story.held_by.empty() && root.story.held_by.back()->severity() >= v1::SEVERITY_WARNING;
  if (root_is_held) {
    AddStep(*root.story.held_by.back(), "Next", story);
  } else {
    for (const v1::Finding* step : root.story.steps) {
      AddStep(*step, story.steps.empty() ? "Next" : "Also", story);
    }
  }
  // A mere wait ends with the root's cause.
  for (const Group* group : chain) {
    const Member& held = group->first();
    if ((&held == &root && !root_is_held) || held.story.steps.empty()) continue;
    const v1::Finding& step = *held.story.steps.front();
    if (step.severity() == v1::SEVERITY_ERROR) AddStep(step, "For " + held.name, story);
  }
  return story;
}

// Takes from the members' rows what the story has told, or has made needless.
// A large group's further findings are shown a few times for each rule.
void TrimRows(const Group& group) {
  absl::flat_hash_map<absl::string_view, size_t> shown;
  for (Member* member : group.members) {
    absl::flat_hash_set<absl::string_view> rules;
    for (const v1::Finding* finding : member->story.findings) {
      if (group.told.contains(member->KeyFor(*finding)) ||
          ++shown[finding->rule()] > kShownOfOneRule) {
        rules.insert(finding->rule());
      }
    }
    for (const v1::Finding* finding : member->story.held_by) rules.insert(finding->rule());
    for (const v1::Finding* finding : member->story.superseded) rules.insert(finding->rule());
    std::erase_if(member->row->summary.notes,
                  [&rules](const Note& note) { return rules.contains(note.rule); });
  }
}

// Each chain has a root, and before it the groups that wait for it, the farthest first.
std::vector<std::vector<Group*>> ChainsOf(std::deque<Group>& groups) {
  std::vector<std::vector<Group*>> chains;
  absl::flat_hash_map<const Group*, size_t> by_root;
  for (Group& group : groups) {
    const Group* root = &group;
    for (; root->holder != nullptr; root = root->holder) ++group.depth;
    const auto [entry, added] = by_root.try_emplace(root, chains.size());
    if (added) chains.emplace_back();
    chains[entry->second].push_back(&group);
  }
  for (std::vector<Group*>& chain : chains) {
    std::ranges::stable_sort(chain, std::greater<>(), &Group::depth);
  }
  const auto weight = [](const std::vector<Group*>& chain) {
    std::pair<v1::Severity, size_t> total = {v1::SEVERITY_UNSPECIFIED, 0};
    for (const Group* group : chain) {
      total.first = std::max(total.first, group->first().row->severity);
      total.second += group->members.size();
    }
    return total;
  };
  std::ranges::stable_sort(chains, std::greater<>(), weight);
  return chains;
}

}  // namespace

void AddStories(Report& report) {
  const bool verbose = report.circumstances->verbose;
  std::deque<Member> members = MembersOf(report);
  DropRetold(members);
  std::deque<Group> groups = GroupByCause(members, verbose);
  for (std::vector<Group*>& chain : ChainsOf(groups)) {
    if (!verbose && report.stories.size() == kStoriesTold) {
      ++report.untold_stories;
      continue;
    }
    if (!verbose && chain.size() > kLinksTold) {
      chain.erase(chain.begin(), chain.end() - kLinksTold);
    }
    report.stories.push_back(Tell(chain));
    if (verbose) continue;
    for (const Group* group : chain) TrimRows(*group);
  }
}

}  // namespace kverdict::report
