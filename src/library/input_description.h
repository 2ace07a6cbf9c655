// Tells a client which kinds and fields this build reads.
#pragma once

#include <vector>

#include "kverdict/doubt.h"
#include "kverdict/objects.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::kube {

// Without the kinds that objects name. Made once.
const v1::InputDescription& OwnInputDescription();

// Whether the caller has cut its documents down for other builds only.
bool WasReducedForAnother(const v1::DecideObjectsRequest& options);

// Leaves out what `options` shows that the caller knows.
void DescribeInput(const ObjectSet& objects, const v1::DecideObjectsRequest& options,
                   v1::InputDescription& description);

// What a build with this description would miss in documents that this one has reduced. A doubt
// with a kind concerns only causes.
std::vector<Doubt> DoubtsAboutUnsentFields(const v1::InputDescription& theirs);

}  // namespace kverdict::kube
