//! Lets a short-lived process take its memory in huge pages.

use std::process::Command;

/// The kernel's settings that the allocators must read before they use huge pages.
#[cfg(target_os = "linux")]
pub const SETTINGS: [&str; 3] = [
    "/proc/sys/vm/overcommit_memory",
    "/sys/kernel/mm/transparent_hugepage/enabled",
    "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size",
];

/// glibc's allocator also keeps one heap, and reuses large blocks in place of mapping them afresh.
const GLIBC: &str = "glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1:glibc.malloc.top_pad=4194304:\
                     glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=134217728";

/// Asks the allocator of `command` for huge pages, on Linux. It changes no limit.
///
/// rustc and a check each touch tens of megabytes once and then end. With pages of 4 KiB, page
/// faults take about a third of their time. rustc's allocator is jemalloc.
pub fn prefer_huge_pages(command: &mut Command) {
    if cfg!(target_os = "linux") {
        command.env("MALLOC_CONF", "thp:always").env("GLIBC_TUNABLES", GLIBC);
    }
}
