#pragma once

#include <array>

#include "rules/rule.h"

// Warnings about a dump itself, rather than about a subject in it.
namespace kverdict::rules::input {

inline constexpr Rule kDuplicateObject = {
    .id = "input.duplicate-object",
    .summary = "An object is given twice with different content; the later one counts.",
    .remedy = "Give each object once, or give the newer dump last.",
};

inline constexpr Rule kKindMissing = {
    .id = "input.kind-missing",
    .summary =
        "An object lacks its kind or apiVersion, so it is skipped. As it may be a Node, the list "
        "of Nodes is not taken as complete.",
    .remedy = "Add kind and apiVersion, or export the object again with kubectl get -o yaml.",
};

inline constexpr Rule kNotAnObject = {
    .id = "input.not-an-object",
    .summary = "A document is neither a Kubernetes object nor a list of them, so it is skipped.",
    .remedy = "Give objects as kubectl get -o yaml or -o json prints them.",
};

inline constexpr Rule kTemplate = {
    .id = "input.template",
    .summary = "An object that is read holds an unexpanded ${...} or {{...}} placeholder.",
    .remedy = "Render the template first, or export the objects from the cluster.",
};

inline constexpr Rule kUnreadableFile = {
    .id = "input.unreadable-file",
    .summary = "A file in a directory or an archive is broken or cannot be read, so it is skipped.",
    .remedy = "If it holds objects that a decision reads, repair it or export them again.",
};

inline constexpr Rule kNodesIncomplete = {
    .id = "input.nodes-incomplete",
    .summary =
        "The list of Nodes was said to be complete, but something that may hold a Node was "
        "skipped, so no absent Node is taken as deleted.",
    .remedy = "Repair or remove what the other warnings name, and run again.",
};

inline constexpr Rule kStale = {
    .id = "input.stale",
    .summary =
        "The input looks over an hour older than the clock that it is judged by, so timers that "
        "were still running seem to have expired.",
    .remedy = "Add --now latest to judge the input as of its own time, or export it again.",
};

inline constexpr Rule kKindUnreadable = {
    .id = "input.kind-unreadable",
    .summary =
        "A live cluster forbids or fails the listing of a kind, so the answers are made without "
        "it.",
    .remedy = "Get the permission to list the kind, or repair its API, before acting on an answer.",
};

inline constexpr std::array kAll = {&kDuplicateObject, &kKindMissing,    &kNotAnObject,
                                    &kTemplate,        &kUnreadableFile, &kNodesIncomplete,
                                    &kStale,           &kKindUnreadable};

}  // namespace kverdict::rules::input
