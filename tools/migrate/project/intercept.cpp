#include "migrate/project/intercept.hpp"

#include "common/process.hpp"
#include "migrate/project/commands.hpp"
#include "migrate/recorder/records.hpp"

#include <cstdio>
#include <cstdlib>

namespace falx::migrate {
namespace {

std::vector<unit> read_record(const fs::path &file) {
  const tools::words fields = tools::split(tools::read_file(file).value_or(""), {"\0", 1});
  return fields.empty() ? std::vector<unit>()
                        : units_of_command({fields.begin() + 1, fields.end()}, fields[0]);
}

} // namespace

int intercept(const tools::words &build, const fs::path &database, const tools::installation &home) {
  // The loader splits its list at spaces, which the installation's path may hold.
  const tools::temporary_folder folder;
  const fs::path recorder = folder.path() / "recorder.so", records = folder.path() / "records";
  fs::create_symlink(home.device_libraries() / "recorder.so", recorder);
  fs::create_directory(records);
  setenv(records_variable, records.c_str(), 1);
  setenv("LD_PRELOAD", (tools::environment("LD_PRELOAD") + ' ' + recorder.string()).c_str(), 1);
  const int status = tools::run(build);

  std::vector<unit> units;
  for (const fs::directory_entry &record : fs::directory_iterator(records))
    for (unit &each : read_record(record))
      if (fs::exists(each.file)) // Not the probes that a configure step has deleted.
        units.push_back(std::move(each));
  if (units.empty())
    throw std::runtime_error("the build compiled nothing; clean it first, as with make clean");
  std::ranges::sort(units, {}, [](const unit &each) { return std::tie(each.file, each.flags); });
  write_database(database, units);
  std::printf("Wrote %zu commands to %s\n", units.size(), database.c_str());
  return status;
}

} // namespace falx::migrate
