// Declarations of variables with a memory space.
//
//   __shared__ float tile[16][16];       ->  auto &tile = CU_SHARED(float[16][16]);
//   extern __shared__ float rest[];      ->  auto *const rest = cu::dynamic_shared<float>();
//   __constant__ float weights[9];       ->  cu::device_global<float[9]> weights;
//   __constant__ int primes[] = {2, 3};  ->  const int primes[] = {2, 3};     if nothing writes it
//
// A managed variable, or a shared one outside any function, becomes a function, and its uses calls.
#include "common/text.hpp"
#include "migrate/rewrite/declaration.hpp"
#include "migrate/rewrite/passes.hpp"

#include <utility>

namespace falx::migrate {
namespace {

class variable_rewriter {
public:
  variable_rewriter(file_job &job, declaration read, const device_variable &assumed)
      : job_(job), code_(job.code), read_(std::move(read)), assumed_(assumed) {}

  void run() {
    if (std::ranges::all_of(read_.declarators,
                            [&](const declarator &each) { return variable_of(each).is_const; }))
      return;
    std::string text;
    if (read_.type.find('{') != std::string::npos) { // A template argument cannot define a type.
      const std::string alias = derived_name(read_.declarators.front(), "_type");
      text = "using " + alias + " = " + std::exchange(read_.type, alias) + "; ";
    }
    for (const declarator &each : read_.declarators) {
      if (&each != read_.declarators.data())
        text += ";" + (code_[each.whole.first].gap.empty() ? " " : code_[each.whole.first].gap);
      const device_variable &variable = variable_of(each);
      text += variable.where == storage::shared    ? shared(each, variable)
              : variable.is_constant()             ? constant(each)
              : variable.where == storage::managed ? managed(each, variable)
                                                   : global(each, variable);
    }
    code_.replace(read_.whole, text);
  }

private:
  const device_variable &variable_of(const declarator &each) const {
    const auto key = job_.known.declared_variables.find(code_[each.name].at);
    return key == job_.known.declared_variables.end() ? assumed_ : job_.project.variables.at(key->second);
  }

  std::string name_of(const declarator &each) const { return code_.text({each.name, each.bounds.first}); }

  std::string derived_name(const declarator &each, const std::string &suffix) const {
    return name_of(each) + (code_[each.name].directive >= 0 ? "##" : "") + suffix;
  }

  std::string type_of(const declarator &each, const std::string &bounds) const {
    return read_.type + (each.pointers.empty() ? "" : " ") + code_.text(each.pointers) + bounds;
  }

  span inner_bounds(const declarator &each) const {
    return each.bounds.empty() ? each.bounds : span{*code_.partner(each.bounds.first) + 1, each.bounds.end};
  }

  std::string shared(const declarator &each, const device_variable &variable) {
    job_.use("shared_memory");
    const bool is_dynamic = read_.storage.find("extern") != std::string::npos;
    const std::string alignment = read_.alignment.empty() ? "" : ", " + read_.alignment;
    const std::string memory =
        is_dynamic ? "cu::dynamic_shared<" + type_of(each, code_.text(inner_bounds(each))) + ">()"
                   : "CU_SHARED(" + type_of(each, code_.text(each.bounds)) + alignment + ")";
    if (variable.is_local)
      return (is_dynamic ? "auto *const " : "auto &") + name_of(each) + " = " + memory;
    return (is_dynamic ? "static auto *" : "static auto &") + name_of(each) + "() { return " + memory + "; }";
  }

  std::string constant(const declarator &each) const {
    const std::string alignment = read_.alignment.empty() ? "" : "alignas(" + read_.alignment + ") ";
    return alignment + read_.storage + "const " + read_.type + " " + code_.text(each.whole);
  }

  std::string bounds_of(const declarator &each, const device_variable &variable) const {
    return code_.is(each.bounds.first + 1, "]") && !each.bounds.empty()
               ? "[" + std::to_string(variable.bound) + "]" + code_.text(inner_bounds(each))
               : code_.text(each.bounds);
  }

  std::string managed(const declarator &each, const device_variable &variable) {
    job_.use("symbols"), job_.use("target");
    if (variable.is_local || variable.is_extern || variable.is_template)
      job_.flag(each.name, "this kind of managed variable",
                "allocate it with sycl::malloc_shared, and pass the pointer to the kernels");
    const std::string on_device = derived_name(each, "_on_device"), on_host = derived_name(each, "_on_host");
    const std::string value = each.initialiser.empty() ? "" : ", " + code_.text(each.initialiser);
    return "static cu::device_global<std::add_pointer_t<" + type_of(each, bounds_of(each, variable)) + ">> " +
           on_device + "; static auto *const " + on_host + " = cu::managed(" + on_device + value +
           "); static auto &" + name_of(each) + "() { if CU_STATIC (cu::is_device()) return *" + on_device +
           ".get(); else return *" + on_host + "; }";
  }

  std::string global(const declarator &each, const device_variable &variable) {
    job_.use("symbols");
    if (variable.is_local)
      job_.flag(each.name, "a static variable in a kernel", "move it out of the function");
    const std::string name = name_of(each), value = code_.text(each.initialiser);
    std::string text =
        read_.storage + "cu::device_global<" + type_of(each, bounds_of(each, variable)) + "> " + name;
    const bool is_zero = value.empty() || tools::matches(value, "0 {0} {} false NULL nullptr");
    if (is_zero && (!job_.wanted.device_reset || read_.storage.find("extern") != std::string::npos))
      return text;
    if (variable.is_template) {
      job_.flag(each.name, "the first value of a variable template",
                "give each instance a cu::initial_value");
      return text;
    }
    return text + "; const cu::initial_value " + derived_name(each, "_at_first") + "(" + name +
           (is_zero ? "" : ", " + value) + ")";
  }

  file_job &job_;
  source &code_;
  declaration read_;
  const device_variable &assumed_;
};

/// Goes by the spelling, for code that clang has not seen.
std::optional<device_variable> guess_variable(const file_job &job, index qualifier, const declaration &read) {
  const source &code = job.code;
  const declarator &last = read.declarators.back();
  const bool in_macro = code[qualifier].directive >= 0;
  if (in_macro && last.bounds.empty() &&
      !code.is(read.whole.end, ";")) // As in `#define TILE __shared__ long int`.
    return std::nullopt;
  if (code.is(qualifier, "__device__") && code.spelling(read.whole).find('(') != std::string::npos)
    return std::nullopt; // It may be a function.
  const bool is_shared = code.is(qualifier, "__shared__");
  return device_variable{.where = is_shared ? storage::shared : storage::device,
                         .is_local = is_shared,
                         .is_const = !is_shared && read.type.starts_with("const"),
                         .only_read = false};
}

void add_captures(file_job &job) {
  for (const auto &[at, names] : job.known.captures) {
    const index close = job.code.find(at);
    std::string list;
    for (const std::string &name : names)
      list += (list.empty() && job.code.is(close - 1, "[") ? "&" : ", &") + name;
    job.code.at(close).text.insert(0, list);
  }
}

} // namespace

void rewrite_variables(file_job &job) {
  source &code = job.code;
  add_captures(job);
  for (index i = 0; i < code.size(); ++i) {
    const auto key = job.known.declared_variables.find(code[i].at);
    const bool is_known = key != job.known.declared_variables.end();
    const bool is_qualifier = code.is(i, "__shared__ __constant__") ||
                              (code.is(i, "__device__") && !job.known.names.contains(code[i].at));
    if (!is_known && (!is_qualifier || !code[i].text.empty())) // The rules have removed a true qualifier.
      continue;
    const std::optional<declaration> read = read_declaration(code, i);
    if (!read) {
      if (is_known)
        job.flag(i, "this form of declaration", "give its type a name with typedef, and migrate again");
      continue;
    }
    const std::optional<device_variable> assumed =
        is_known ? job.project.variables.at(key->second) : guess_variable(job, i, *read);
    if (assumed) {
      variable_rewriter(job, *read, *assumed).run();
      i = read->whole.end;
    }
  }
}

} // namespace falx::migrate
