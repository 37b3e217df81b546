#include "command/options.hpp"

#include "analysis/generate.hpp"

#include <CLI/CLI.hpp>

#include <filesystem>

namespace seeding {
namespace {

namespace fs = std::filesystem;

void add_input_options(CLI::App &app, options &o) {
  CLI::Option *hits =
      app.add_option("hits", o.inputs, "Tables with the columns x, y and z in mm: one event each");
  CLI::Option *generate =
      app.add_option("--generate", o.generate, "Simulate an event of this many tracks instead");
  generate->check(CLI::Range(0U, most_tracks))->excludes(hits);
  app.add_option("--random-seed", o.random_seed, "Picks the simulated event")
      ->needs(generate)
      ->capture_default_str();
  app.add_option("--save-event", o.save_event, "Save it as PREFIX-hits.csv, -truth.csv and -particles.csv")
      ->type_name("PREFIX")
      ->needs(generate);
}

void add_result_options(CLI::App &app, options &o) {
  const auto per_event = [&](const char *flag, std::vector<std::string> &files, const std::string &meaning) {
    return app.add_option(flag, files, meaning + "; give it once for each event")
        ->type_name("FILE")
        ->allow_extra_args(false);
  };
  app.add_option("-o,--output", o.output, "Where to write the seeds; - is standard output")
      ->type_name("FILE");
  app.add_option("--mode", o.mode, "All give the same seeds")
      ->check(CLI::IsMember({"fused", "staged", "serial"}))
      ->capture_default_str();
  per_event("--compare", o.compare, "Print the match rate with these seeds");
  CLI::Option *truth =
      per_event("--truth", o.truth, "Print efficiency and fake rate, from each hit's particle_id");
  CLI::Option *particles = per_event("--particles", o.particles, "The px and py of those particles");
  truth->needs(particles);
  particles->needs(truth);
  app.add_option("--plot", o.plot, "Draw the hits and seeds of one event")->type_name("FILE.svg");
  CLI::Option *timing = app.add_flag("--timing", o.timing, "Print the time of each stage");
  app.add_option("--repeat", o.repeat, "Times are the best of this many warm runs")
      ->check(CLI::Range(1U, 100000U))
      ->needs(timing)
      ->capture_default_str();
}

std::string hyphenated(std::string name) {
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

void add_parameters(CLI::App &app, config &c) {
  const auto is_given = [](const std::string &value) -> std::string { // CLI11 would take nothing for zero.
    return value.empty() ? "it has no value" : "";
  };
#define ADD_PARAMETER(type, name, value, meaning)                                                            \
  app.add_option("--" + hyphenated(#name), c.name, meaning)                                                  \
      ->check(is_given)                                                                                      \
      ->capture_default_str()                                                                                \
      ->group("Parameters, in mm, GeV, radians and tesla");
  SEEDING_PARAMETERS(ADD_PARAMETER)
#undef ADD_PARAMETER
}

/// Takes `pt_min` for `pt-min`.
struct parameter_file : CLI::ConfigTOML {
  std::vector<CLI::ConfigItem> from_config(std::istream &input) const override {
    std::vector<CLI::ConfigItem> items = CLI::ConfigTOML::from_config(input);
    for (CLI::ConfigItem &item : items)
      item.name = hyphenated(item.name.substr(item.name.starts_with("\xef\xbb\xbf") ? 3 : 0));
    return items;
  }
};

void check_combination(const options &o) {
  if (o.events() == 0)
    throw CLI::ValidationError("give a table of hits, or try --generate 1000");
  for (const auto &[flag, files] :
       {std::pair("--compare", o.compare), {"--truth", o.truth}, {"--particles", o.particles}})
    if (!files.empty() && files.size() != o.events())
      throw CLI::ValidationError(flag, std::to_string(files.size()) + " given for " +
                                           std::to_string(o.events()) + " events; give one for each");
  if (!o.plot.empty() && o.events() > 1)
    throw CLI::ValidationError("--plot", "it draws one event, and there are " + std::to_string(o.events()));
}

/// Whether writing to one would replace the other, which need not exist yet.
bool is_same_file(const fs::path &a, const fs::path &b) {
  std::error_code absent;
  const auto resolved = [&](const fs::path &file) {
    return fs::weakly_canonical(fs::absolute(file), absent);
  };
  return a == b || fs::equivalent(a, b, absent) || (resolved(a) == resolved(b) && !absent);
}

void check_nothing_is_overwritten(const options &o, const std::vector<std::string> &configuration) {
  std::vector<std::string> written = {o.output, o.plot};
  std::erase(written, "");
  if (!o.save_event.empty())
    written.insert(written.end(), {o.saved_file("hits"), o.saved_file("truth"), o.saved_file("particles")});
  for (auto file = written.begin(); file != written.end(); ++file) {
    const auto is_it = [&](const std::string &other) { return !other.empty() && is_same_file(*file, other); };
    if (std::any_of(written.begin(), file, is_it))
      throw CLI::ValidationError(*file, "two of --output, --plot and --save-event would write it");
    for (const auto &read : {o.inputs, o.compare, o.truth, o.particles, configuration})
      if (*file != "-" && std::any_of(read.begin(), read.end(), is_it))
        throw CLI::ValidationError(*file, "it is also an input, and would be overwritten");
  }
}

} // namespace

options parse_options(int argc, char **argv) {
  options o;
  CLI::App app("Finds the triples of detector hits that may lie on one particle's helix.\n"
               "FALX_DEVICE=cpu|cuda picks the device. Under mpirun, the ranks share the events.");
  app.footer("Example: falx-seed hits.csv.gz -o seeds.csv --timing");
  app.set_version_flag("--version", "falx-seed " FALX_VERSION);
  add_input_options(app, o);
  add_result_options(app, o);
  add_parameters(app, o.parameters);
  app.set_config("--config", "", "A file of lines such as 'pt-min = 1'; flags override it")
      ->type_name("FILE");
  app.config_formatter(std::make_shared<parameter_file>());
  app.allow_config_extras(CLI::config_extras_mode::error);
  try {
    app.parse(argc, argv);
    check_combination(o);
    check_nothing_is_overwritten(o, app.get_config_ptr()->results());
  } catch (const CLI::ParseError &problem) {
    std::exit(app.exit(problem) == 0 ? 0 : 2);
  }
  return o;
}

} // namespace seeding
