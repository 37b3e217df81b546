#include "migrate/project/intercept.hpp"

#include "common/files.hpp"
#include "common/process.hpp"
#include "migrate/project/commands.hpp"
#include "migrate/recorder/records.hpp"

#include <cstdio>
#include <cstdlib>

namespace falx::migrate {
namespace {

/// The sources of a library that the build made are units too, and the library itself still holds CUDA.
void drop_own_libraries(tools::words &flags, fs::file_time_type start) {
  tools::words own;
  for (const std::string &flag : flags)
    if (flag.starts_with("-L"))
      for (const fs::directory_entry &file : fs::directory_iterator(flag.substr(2)))
        if (const auto name = tools::after("lib", file.path().stem().string());
            name && file.exists() && file.last_write_time() >= start)
          own.push_back("-l" + *name);
  std::erase_if(flags, [&](const std::string &flag) { return std::ranges::count(own, flag) != 0; });
}

/// A database has no commands that only link, so their libraries are given to every unit.
std::vector<unit> read_records(const fs::path &folder, fs::file_time_type start) {
  std::vector<unit> units;
  std::set<tools::words> links;
  for (const fs::directory_entry &record : fs::directory_iterator(folder)) {
    const tools::words fields = tools::split(tools::read_file(record).value_or(""), {"\0", 1});
    if (fields.empty())
      continue;
    const tools::words command(fields.begin() + 1, fields.end());
    const std::vector<unit> compiled = units_of_command(command, fields[0]);
    // Not the probes that a configure step has deleted.
    std::ranges::copy_if(compiled, std::back_inserter(units),
                         [](const unit &each) { return fs::exists(each.file); });
    if (compiled.empty())
      links.insert(link_flags_of_command(command, fields[0]));
  }
  for (unit &each : units) {
    for (const tools::words &flags : links)
      tools::append(each.flags, flags);
    drop_own_libraries(each.flags, start);
  }
  return units;
}

} // namespace

int intercept(const tools::words &build, const fs::path &database, const tools::installation &home) {
  // The loader splits its list at spaces, which the installation's path may hold.
  const tools::scratch_path folder = tools::temporary_folder();
  const fs::path recorder = folder.path() / "recorder.so", records = folder.path() / "records";
  fs::create_symlink(home.device_libraries() / "recorder.so", recorder);
  fs::create_directory(records);
  setenv(records_variable, records.c_str(), 1);
  setenv("LD_PRELOAD", (tools::environment("LD_PRELOAD") + ' ' + recorder.string()).c_str(), 1);
  const fs::file_time_type start = fs::last_write_time(records); // Files have a coarser clock than ours.
  const int status = tools::run(build);

  std::vector<unit> units = read_records(records, start);
  if (units.empty())
    throw std::runtime_error("the build compiled nothing; clean it first, as with make clean");
  std::ranges::sort(units, {}, [](const unit &each) { return std::tie(each.file, each.flags); });
  write_database(database, units);
  std::printf("Wrote %zu commands to %s\n", units.size(), database.c_str());
  return status;
}

} // namespace falx::migrate
