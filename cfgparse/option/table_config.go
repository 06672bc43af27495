package option

const (
	mailHelp = "Mail is never sent; send the report files from your job script."
	cpuHelp  = "An option of SPEC CPU that SPEChpc does not use."
	goneHelp = "No longer an option of SPEC's tools."
)

// configOptions holds only constants, so that the linker lays it out and start-up pays nothing.
var configOptions = []Option{
	// What to run.
	{Name: "action", Short: "a", Type: Choice, Flag: true, Arg: "ACTION", Default: "validate",
		Choices: []string{"validate", "run", "build", "buildsetup", "runsetup", "setup", "onlyrun", "report", "clean", "clobber", "trash", "realclean", "scrub"},
		Help:    "What to do with the selected benchmarks."},
	{Name: "runlist", Type: List, Help: "Benchmarks and suites to run when the command line names none."},
	{Name: "tune", Short: "T", FlagAliases: []string{"tuning"}, Type: List, Choices: []string{"base", "peak", "all"}, Flag: true, Arg: "TUNE", Default: "base", Help: "Tunings to build and run."},
	{Name: "size", Short: "i", FlagAliases: []string{"input"}, Type: List, Flag: true, Arg: "SIZES", Default: "ref", Help: "Workloads to run, such as test and ref."},
	{Name: "iterations", Short: "n", Type: Count, Flag: true, Arg: "N", Default: "2", Help: "Timed runs of each benchmark."},
	{Name: "reportable", Short: "s", FlagAliases: []string{"strict"}, Opposites: []string{"loose", "l"}, Type: Bool, Flag: true, Default: "no", Help: "Enforce the run rules."},
	{Name: "label", Short: "L", Flag: true, Arg: "LABEL", Default: "none", Help: "Names executables and folders, and selects the sections marked with it."},
	{Name: "allow_label_override", Type: Bool, Default: "no", Help: "Accept a --label that no section marker names."},
	{Name: "section_specifier_fatal", Type: Bool, Default: "yes", Help: "Treat an unknown name in a section marker as an error, not a warning."},
	{Name: "basepeak", Type: Bool, Scope: Anywhere, Default: "no", Help: "Use the base executable and settings for peak."},
	{Name: "ignore_errors", Short: "I", FlagAliases: []string{"ignoreerror"}, Type: Bool, Flag: true, Default: "no", Help: "Go on to the other benchmarks after one fails."},
	{Name: "fail", Type: Bool, Scope: Anywhere, Default: "no", Help: "Make the build or the run fail on purpose."},
	{Name: "fail_build", Type: Bool, Scope: Anywhere, Default: "no", Help: "Make the build fail on purpose."},
	{Name: "fail_run", Type: Bool, Scope: Anywhere, Default: "no", Help: "Make the run fail on purpose."},

	// Building.
	{Name: "pmodel", Type: Choice, Choices: []string{"MPI", "OMP", "ACC", "TGT"}, Scope: Anywhere, Flag: true, Arg: "MODEL", Default: "MPI", Help: "Parallel model: MPI alone, or with OpenMP, OpenACC or OpenMP offload."},
	{Name: "srcalt", Aliases: []string{"src.alt"}, Type: List, Scope: Named, Help: "Alternate sources to apply, from the benchmark's src/src.alt."},
	{Name: "make", Type: Command, Scope: Anywhere, Default: "specmake", Help: "The make program; specmake stands for GNU make."},
	{Name: "makeflags", Scope: Anywhere, Help: "Further arguments for make, such as -j8."},
	{Name: "make_no_clobber", Short: "M", Type: Bool, Scope: Anywhere, Flag: true, Default: "no", Help: "Build without emptying the build folder first."},
	{Name: "nobuild", Short: "N", Type: Bool, Flag: true, Default: "no", Help: "Never compile; use the executables that are there."},
	{Name: "rebuild", Short: "D", Type: Bool, Flag: true, Default: "no", Help: "Compile even what is up to date."},
	{Name: "verify_binaries", Type: Bool, Default: "yes", Help: "Rebuild an executable whose options or checksum changed."},
	{Name: "save_build_files", Type: List, Scope: Anywhere, Help: "Patterns of files to copy from the build folder to the run folder."},
	{Name: "minimize_builddirs", Type: Bool, Default: "no", Help: "Empty each build folder after a good build."},

	// Programs with an origin outside runhpc.
	{Name: "program_path", Scope: Anywhere, Flag: true, Arg: "PATH", Ours: true, Help: "An installed program to run where it is, or a folder or prefix that holds it."},
	{Name: "program_spack", Scope: Anywhere, Flag: true, Arg: "SPEC", Ours: true, Help: "The installed Spack package that holds the program, with any variants."},
	{Name: "program_source", Scope: Anywhere, Flag: true, Arg: "DIR", Ours: true, Help: "A folder to build the program from, by its own Makefile or CMakeLists.txt."},
	{Name: "program_target", Scope: Anywhere, Ours: true, Help: "The target to build in that folder."},
	{Name: "program_build_args", Scope: Anywhere, Ours: true, Help: "Further words for that folder's make or cmake."},
	{Name: "program_args", Scope: Anywhere, Flag: true, Arg: "WORDS", Verbatim: true, Ours: true, Help: "Further arguments for a benchmark that has no reference time, such as a device."},

	// Launching.
	{Name: "ranks", Type: Count, Scope: Anywhere, Flag: true, Arg: "N", Default: "1", Help: "MPI ranks. The number reaches the launcher through $ranks in submit."},
	{Name: "threads", Type: Count, Scope: Anywhere, Flag: true, Arg: "N", Default: "1", Help: "Threads of each rank; sets OMP_NUM_THREADS and ACC_NUM_CORES."},
	{Name: "submit", Type: Command, Scope: Anywhere, Numbered: true, Help: "Shell command that launches $command."},
	{Name: "use_submit_for_speed", Type: Bool, Scope: Anywhere, Flag: true, Default: "yes", Help: "Launch through submit."},
	{Name: "command_add_redirect", Type: Bool, Default: "no", Help: "Put the redirections inside $command, not around all of submit."},
	{Name: "bind", Type: List, Scope: Anywhere, Numbered: true, Help: "Values for $BIND, which takes the first."},
	{Name: "env_vars", Aliases: []string{"envvars"}, Type: Bool, Scope: Anywhere, Default: "no", Help: "Put ENV_NAME settings in the benchmark's environment."},
	{Name: "preenv", Aliases: []string{"pre_env"}, Type: Bool, Flag: true, Default: "yes", Help: "Put preENV_NAME settings in the environment of builds and runs."},
	{Name: "no_input_handler", Type: Choice, Choices: []string{"close", "null", "zero", "file"}, Scope: Anywhere, Default: "close", Help: "Standard input of a workload that reads none."},
	{Name: "delay", Type: Float, Scope: Anywhere, Flag: true, Arg: "SECONDS", Default: "0", Help: "Untimed pause before and after each run."},
	{Name: "timeout", Type: Float, Scope: Anywhere, Flag: true, Arg: "SECONDS", Default: "0", Ours: true, Help: "End a benchmark that runs for longer; 0 is no limit."},
	{Name: "modules", Type: List, Scope: Anywhere, Flag: true, Arg: "NAMES", Ours: true, Help: "Environment modules to load for building and running."},
	{Name: "ignore_sigint", Type: Bool, Default: "no", Help: "Go on when a benchmark is ended by an interrupt."},
	{Name: "setprocgroup", Type: Bool, Flag: true, Default: "yes", Help: "Keep the processes of a command in one process group."},

	// Batch jobs.
	{Name: "scheduler", Type: Choice, Choices: []string{"slurm", "pbs", "none"}, Flag: true, Arg: "NAME", Ours: true, Help: "Run as a batch job of this scheduler; none runs here."},
	{Name: "nodes", Type: Count, Flag: true, Arg: "N", Ours: true, Help: "Nodes of the job; stands in for an allocation in check, show and --fake."},
	{Name: "tasks_per_node", Type: Count, Flag: true, Arg: "N", Ours: true, Help: "Tasks on each node of the job."},
	{Name: "walltime", Flag: true, Arg: "TIME", Ours: true, Help: "Time limit of the job."},
	{Name: "queue", Flag: true, Arg: "NAME", Ours: true, Help: "Queue or partition of the job."},
	{Name: "account", Flag: true, Arg: "NAME", Ours: true, Help: "Account that the job is charged to."},
	{Name: "scheduler_directive", Flag: true, Arg: "TEXT", Verbatim: true, Repeatable: true, Numbered: true, Ours: true, Help: "A further #SBATCH or #PBS line for the job script."},

	// Hooks.
	{Name: "monitor_pre", Type: Command, Help: "Runs before each group of runs."},
	{Name: "monitor_post", Type: Command, Help: "Runs after each group of runs."},
	{Name: "monitor_pre_bench", Type: Command, Scope: Anywhere, Help: "Runs before each run of a benchmark, untimed."},
	{Name: "monitor_post_bench", Type: Command, Scope: Anywhere, Help: "Runs after each run of a benchmark, untimed."},
	{Name: "monitor_specrun_wrapper", Type: Command, Scope: Anywhere, Help: "Wraps each iteration, launcher included."},
	{Name: "monitor_wrapper", Type: Command, Scope: Anywhere, Help: "Wraps $command inside submit, and is timed with it."},
	{Name: "build_pre_bench", Type: Command, Scope: Anywhere, Help: "Runs before each build."},
	{Name: "build_post_bench", Type: Command, Scope: Anywhere, Help: "Runs after each build."},
	{Name: "bench_post_setup", Type: Command, Help: "Runs after each run folder is set up."},
	{Name: "post_setup", Type: Command, Help: "Runs after all run folders are set up."},
	{Name: "enable_monitor", Type: Bool, Scope: Anywhere, Default: "yes", Help: "Run the monitor hooks."},
	{Name: "force_monitor", Type: Bool, Scope: Anywhere, Default: "no", Help: "Run the monitor hooks whatever enable_monitor and no_monitor say."},
	{Name: "no_monitor", Type: List, Scope: Anywhere, Help: "Workloads that run without the monitor hooks."},
	{Name: "sysinfo_program", Type: Command, Help: "Prints descriptive fields and notes for the report."},

	// Folders.
	{Name: "output_root", Flag: true, Arg: "DIR", Help: "Folder for builds, runs and results."},
	{Name: "expid", Flag: true, Arg: "NAME", Help: "Subfolder of exe, run and result for this experiment."},
	{Name: "deletework", Short: "d", Type: Bool, Scope: Anywhere, Flag: true, Default: "no", Help: "Make working folders afresh rather than reuse them."},
	{Name: "minimize_rundirs", Type: Bool, Default: "no", Help: "Remove each run folder once its benchmark has passed."},
	{Name: "strict_rundir_verify", Type: Bool, Default: "yes", Help: "Make sure that a run folder's inputs are the benchmark's own."},
	{Name: "keeptmp", Type: Bool, Flag: true, Default: "no", Help: "Keep temporary files."},
	{Name: "locking", Type: Bool, Default: "yes", Help: "Lock files against other runs in the same output root."},

	// Reports.
	{Name: "output_format", Short: "o", FlagAliases: []string{"output"}, Type: List, Flag: true, Arg: "FORMATS", Default: "default", Help: "Report formats; default is html and text. The raw file is always written."},
	{Name: "flagsurl", Short: "F", Type: List, Flag: true, Arg: "URLS", Repeatable: true, Numbered: true, Help: "Flags description files, as paths or URLs; noflags for none."},
	{Name: "offline", Type: Bool, Flag: true, Default: "no", Ours: true, Help: "Never fetch a flags file."},
	{Name: "http_proxy", Flag: true, Arg: "URL", Help: "Proxy for fetching flags files; none for a direct connection."},
	{Name: "http_timeout", Type: Int, Flag: true, Arg: "SECONDS", Default: "30", Help: "Time limit for fetching a flags file."},
	{Name: "mean_anyway", Type: Bool, Default: "no", Help: "Give a mean, marked as partial, even if a benchmark failed."},
	{Name: "table", Type: Bool, Flag: true, Default: "yes", Help: "List every iteration in the text report."},
	{Name: "showtimer", Type: Bool, Default: "no", Help: "Add the benchmarks' own timers to reports."},
	{Name: "expand_notes", Type: Bool, Default: "no", Help: "Substitute $name in notes."},
	{Name: "info_wrap_columns", FlagAliases: []string{"infowrap"}, Type: Int, Flag: true, Arg: "N", Default: "50", Help: "Wrap descriptive fields at this width; 0 is never."},
	{Name: "notes_wrap_columns", FlagAliases: []string{"noteswrap"}, Type: Int, Flag: true, Arg: "N", Default: "0", Help: "Wrap notes at this width; 0 is never."},
	{Name: "notes_wrap_indent", Default: "  ", Help: "Extra indent of a wrapped note."},

	// The screen and the log.
	{Name: "verbose", Short: "v", FlagAliases: []string{"debug"}, Type: Int, Flag: true, Arg: "N", Default: "5", Help: "How much to print, from 0 to 99."},
	{Name: "teeout", Type: Bool, Default: "no", Help: "Show build output and launch commands on the screen."},
	{Name: "difflines", Type: Int, Scope: Anywhere, Default: "10", Help: "Lines of a miscompare to show."},
	{Name: "line_width", Type: Int, Default: "0", Help: "Wrap the screen's lines at this width; 0 is never."},
	{Name: "log_line_width", Type: Int, Default: "0", Help: "Wrap the log's lines at this width; 0 is never."},
	{Name: "log_timestamp", Type: Bool, Flag: true, Default: "no", Help: "Start each line of the log with the time."},

	{Name: "backup_config", Type: Bool, Default: "yes", Status: NotCarriedOut, Help: "The config is never written to, so it needs no backup."},
	{Name: "check_version", Type: Bool, Flag: true, Default: "no", Status: NotCarriedOut, Help: "SPEC's site is never asked for the current version."},
	{Name: "version_url", Status: NotCarriedOut, Help: "SPEC's site is never asked for the current version."},
	{Name: "use_submit_for_compare", Type: Bool, Scope: Anywhere, Flag: true, Default: "no", Status: NotCarriedOut, Help: "Outputs are checked inside runhpc, never through submit."},
	{Name: "mail_reports", Type: List, Default: "all", Status: NotCarriedOut, Help: mailHelp},
	{Name: "mailcompress", Type: Bool, Default: "no", Status: NotCarriedOut, Help: mailHelp},
	{Name: "mailmethod", Type: Choice, Choices: []string{"smtp", "sendmail", "qmail"}, Default: "smtp", Status: NotCarriedOut, Help: mailHelp},
	{Name: "mailport", Type: Int, Default: "25", Status: NotCarriedOut, Help: mailHelp},
	{Name: "mailserver", Default: "127.0.0.1", Status: NotCarriedOut, Help: mailHelp},
	{Name: "mailto", Type: List, Status: NotCarriedOut, Help: mailHelp},

	{Name: "copies", Scope: Anywhere, Flag: true, Arg: "N", Status: OtherProduct, Help: cpuHelp},
	{Name: "feedback", Type: Bool, Scope: Anywhere, Flag: true, Status: OtherProduct, Help: cpuHelp},
	{Name: "power", Type: Bool, Scope: Anywhere, Flag: true, Status: OtherProduct, Help: cpuHelp},
	{Name: "parallel_test", Scope: Anywhere, Flag: true, Arg: "N", Status: OtherProduct, Help: cpuHelp},
	{Name: "parallel_test_workloads", Scope: Anywhere, Flag: true, Arg: "SIZES", Status: OtherProduct, Help: cpuHelp},
	{Name: "parallel_test_submit", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},
	{Name: "plain_train", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},
	{Name: "train_with", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},
	{Name: "train_single_thread", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},
	{Name: "power_analyzer", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},
	{Name: "temp_meter", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},
	{Name: "current_range", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},
	{Name: "idle_current_range", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},
	{Name: "voltage_range", Scope: Anywhere, Status: OtherProduct, Help: cpuHelp},

	{Name: "ext", Status: OldName, Replacement: "label", Help: "Write label instead."},
	{Name: "allow_extension_override", Type: Bool, Status: OldName, Replacement: "allow_label_override", Help: "Write allow_label_override instead."},
	{Name: "check_md5", Type: Bool, Status: OldName, Replacement: "verify_binaries", Help: "Write verify_binaries instead."},

	{Name: "mach", Scope: Anywhere, Status: Obsolete, Help: goneHelp},
	{Name: "machine_name", Scope: Anywhere, Status: Obsolete, Help: goneHelp},
	{Name: "max_active_compares", Scope: Anywhere, Status: Obsolete, Help: goneHelp},
	{Name: "rate", Scope: Anywhere, Status: Obsolete, Help: goneHelp},
	{Name: "speed", Scope: Anywhere, Status: Obsolete, Help: goneHelp},
	{Name: "sw_auto_parallel", Scope: Anywhere, Status: Obsolete, Help: goneHelp},
	{Name: "hw_fpu", Scope: Anywhere, Status: Obsolete, Help: goneHelp},
	{Name: "VENDOR", Scope: Anywhere, Status: Obsolete, Help: goneHelp},
	{Name: "company_name", Scope: Anywhere, Status: Obsolete, Help: "Reports name test_sponsor and tester instead."},
	{Name: "tester_name", Scope: Anywhere, Status: Obsolete, Help: "Reports name test_sponsor and tester instead."},
	{Name: "test_date", Scope: Anywhere, Status: Obsolete, Help: "Reports give the date of the run."},
	{Name: "inherit_from", Scope: Anywhere, Status: Obsolete, Help: "Sections inherit only by their markers."},
}
