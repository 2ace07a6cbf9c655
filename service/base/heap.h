#pragma once

namespace kverdict {

// Asks the system to back the next 128 MiB of the main heap with huge pages, which spares a
// run on a large dump most of its page faults. For a process that is soon to end, since less of
// what it frees is then given back. Only the first call counts, and only with glibc.
void PreferHugePages();

// Lets each heap keep a few free mebibytes. Otherwise glibc gives back what a batch took, and the
// next batch faults it in again.
void KeepHeapBetweenCalls();

}  // namespace kverdict
