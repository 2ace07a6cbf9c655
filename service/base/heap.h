#pragma once

namespace kverdict {

// Asks the system to back the next 128 MiB of the main heap with huge pages, which spares a
// run on a large dump most of its page faults. For a process that is soon to end, since less of
// what it frees is then given back. Only the first call counts, and only with glibc.
void PreferHugePages();

// Keeps glibc to few heaps, each of which may hold a few free mebibytes. By default it gives back
// what a batch took, and the next batch faults it in again; and it makes up to eight heaps a core,
// so memory grows as gRPC adds threads. For a process that has no second thread yet.
void SizeHeapsForServing(int cores);

}  // namespace kverdict
