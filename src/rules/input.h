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

inline constexpr std::array kAll = {&kDuplicateObject, &kKindMissing, &kNotAnObject, &kTemplate};

}  // namespace kverdict::rules::input
