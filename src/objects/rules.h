#pragma once

#include <array>

#include "values/rule.h"

// Warnings about a dump itself, rather than about a subject in it.
namespace kverdict::rules::input {

inline constexpr Rule kDuplicateObject = {
    .id = "input.duplicate-object",
    .severity = kWarning,
    .summary =
        "An object is given twice with different content. The later one counts, unless it has the "
        "same uid and a lower resourceVersion.",
    .remedy = "Give each object once, or give the newer dump last.",
};

inline constexpr Rule kKindMissing = {
    .id = "input.kind-missing",
    .severity = kWarning,
    .summary =
        "An object lacks its kind or apiVersion, so it is skipped, and an object of any kind may "
        "be missing.",
    .remedy = "Add kind and apiVersion, or export the object again with kubectl get -o yaml.",
};

inline constexpr Rule kNotAnObject = {
    .id = "input.not-an-object",
    .severity = kWarning,
    .summary = "A document is neither a Kubernetes object nor a list of them, so it is skipped.",
    .remedy = "Give objects as kubectl get -o yaml or -o json prints them.",
};

inline constexpr Rule kTemplate = {
    .id = "input.template",
    .severity = kWarning,
    .summary = "An object that is read holds an unexpanded ${...} or {{...}} placeholder.",
    .remedy = "Render the template first, or export the objects from the cluster.",
};

inline constexpr Rule kUnreadableFile = {
    .id = "input.unreadable-file",
    .severity = kWarning,
    .summary = "A file in a directory or an archive is broken or cannot be read, so it is skipped.",
    .remedy = "If it holds objects that a decision reads, repair it or export them again.",
};

inline constexpr Rule kNodesIncomplete = {
    .id = "input.nodes-incomplete",
    .severity = kWarning,
    .summary =
        "The list of Nodes was said to be complete, but the input shows that a Node may be "
        "missing, so no absent Node is taken as deleted.",
    .remedy = "Repair or remove what the other warnings name, and run again.",
};

inline constexpr Rule kStale = {
    .id = "input.stale",
    .severity = kWarning,
    .summary =
        "The input looks over an hour older than the clock that it is judged by, so timers that "
        "were still running seem to have expired.",
    .remedy = "Add --now latest to judge the input as of its own time, or export it again.",
};

inline constexpr Rule kKindUnreadable = {
    .id = "input.kind-unreadable",
    .severity = kWarning,
    .summary =
        "A live cluster forbids or fails the listing of a kind, so answers that it could change "
        "are only advice.",
    .remedy = "Get the permission to list the kind, or repair its API, before acting on an answer.",
};

inline constexpr Rule kPartialList = {
    .id = "input.partial-list",
    .severity = kWarning,
    .summary = "A list has metadata.continue or remainingItemCount, and its next page is missing.",
    .remedy = "Give every page of the list, or replace it with an export by kubectl get -o yaml.",
};

inline constexpr Rule kCutOff = {
    .id = "input.cut-off",
    .severity = kWarning,
    .summary = "A list ends before its kind, which kubectl prints last, so it was cut off.",
    .remedy = "Export it again, and check that the whole file was copied.",
};

inline constexpr Rule kRepeatedKey = {
    .id = "input.repeated-key",
    .severity = kWarning,
    .summary = "A JSON object has a key twice, so one of the values is lost.",
    .remedy = "Give each key once, and each object as a document or list item of its own.",
};

inline constexpr Rule kStatedDoubt = {
    .id = "input.stated-doubt",
    .severity = kWarning,
    .summary = "A document of the kind Doubt says that objects may be missing or unreliable.",
    .remedy = "Supply the objects, and leave the Doubt out.",
};

inline constexpr Rule kUnknownField = {
    .id = "input.unknown-field",
    .severity = kWarning,
    .summary = "A health check has an unknown key under checks or triggerIf, which is not applied.",
    .remedy =
        "Correct its spelling. If a newer Cluster API has it, go by the health check's own status.",
};

inline constexpr Rule kFutureTime = {
    .id = "input.future-time",
    .severity = kWarning,
    .summary = "An object records a time that is still to come, so it is not taken as the latest.",
    .remedy = "Check the clocks of this computer and of the cluster, or give the time with --now.",
};

inline constexpr Rule kKrrSkipped = {
    .id = "input.krr-skipped",
    .severity = kWarning,
    .summary =
        "Part of KRR's report is left out: a workload without values, a kind that cannot be "
        "resized, or a whole report of several clusters.",
    .remedy = "Size what is named by other means, or remove the cause and run KRR again.",
};

// The one rule here that is found in a result.
inline constexpr Rule kInDoubt = {
    .id = "input.in-doubt",
    .severity = kWarning,
    .summary =
        "Evidence that could change the answer is missing or unreliable, so there is no action, no "
        "patch and no MCM at 0.",
    .remedy = "Supply or repair what the finding names, and ask again.",
};

inline constexpr std::array kAll = {
    &kDuplicateObject, &kKindMissing,     &kNotAnObject, &kTemplate,
    &kUnreadableFile,  &kNodesIncomplete, &kStale,       &kKindUnreadable,
    &kPartialList,     &kCutOff,          &kRepeatedKey, &kStatedDoubt,
    &kUnknownField,    &kFutureTime,      &kKrrSkipped,  &kInDoubt};

}  // namespace kverdict::rules::input
