// Scoring allocates thousands of short-lived tables per decoy, from every thread.
#[cfg(feature = "allocator")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    marginal::cli::main()
}
