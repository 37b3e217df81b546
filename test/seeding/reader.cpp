// Tables as people save them, and as no one should.
#include "io/files.hpp"
#include "io/lines.hpp"
#include "io/output_file.hpp"
#include "io/table.hpp"

#include <gtest/gtest.h>

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace seeding {
namespace {

class reader : public testing::Test {
protected:
  ~reader() override { std::filesystem::remove(path); }

  void save(const std::string &text) const {
    std::filesystem::remove(path); // Replacing a file makes some file systems wait for the disk.
    output_file file(path);
    file.write(text);
    file.commit();
  }
  event read(const std::string &text) const {
    save(text);
    return read_event(path);
  }
  /// The complaint about the file, without its path.
  std::string refusal() const {
    try {
      read_event(path);
    } catch (const input_error &problem) {
      return std::string(problem.what()).substr(path.size());
    }
    return "accepted";
  }

  std::string path = testing::TempDir() + "falx-hits-" + std::to_string(getpid());
};

const std::string plain = "hit_id,x,y,z\n1,1.5,-2,0.25\n2,3,4,1500\n";

std::string as_utf16(const std::string &text) {
  std::string wide = "\xff\xfe";
  for (const char c : text)
    wide.append({c, '\0'});
  return wide;
}

TEST_F(reader, every_usual_form_gives_the_same_hits) {
  const std::string spreadsheet = "Hits in x y z, run 7\n\nZ;note;\"Hit ID\";Y (mm);X\n"
                                  "0,25;\"a;\n\"\"b\";1;-2;1,5\n;;;;\n1500;;2.0;4;3\n";
  for (const std::string &text : std::initializer_list<std::string>{
           plain, as_utf16(plain), "\xef\xbb\xbfhit_id,x,y,z\r\n1,1.5,-2,0.25\r\n2,3,4,1500",
           "x,y,z\r1.5,-2,.25\r+3,4.,1.5e3\r", spreadsheet,
           "\tx\ty\tz\t\n0\t1,5\t\u22122\t0,25\t\n# remark\n1\t3\t4\t1500\t\n",
           "# x    y  z\n  1.5  -2  0.25\n\n  3     4  1500\n",
           "\"x\", \"y\", \"z\"\n\"1,5\", \"-2\", \"0,25\"\n3, 4, 1500\n"})
    EXPECT_EQ(hit_table(read(text)), plain) << text;
}

TEST_F(reader, a_refusal_names_the_line_and_the_cause) {
  const std::pair<std::string, const char *> cases[] = {
      {"", ":1: there is no header"},
      {"title\nx,y\n1,2\n", ":2: the header has no column 'z'"},
      {"x,y,z,X\n", ":1: there are two columns named 'x'"},
      {plain + "3,nan,0,0\n", ":4: column 'x' has 'nan', which is not a finite number"},
      {plain + "3,0,1e39,0\n", ":4: column 'y' has '1e39', which is not a finite number"},
      {plain + "3,0,0,\n", ":4: column 'z' has '', which is not a finite number"},
      {plain + "1,0,0,0\n", ":4: column 'hit_id' has '1', which an earlier row has too"},
      {plain + "1.2E+17,0,0,0\n", ":4: column 'hit_id' has '1.2E+17', which is not a whole number"},
      {plain + "3,0,0", ":4: the row has 3 fields, but the header has 4"},
      {plain + "3,0,5,0,0\n", ":4: the row has 5 fields, but the header has 4; decimal commas"},
      {plain + "3,0,0,\"1,502\"\n", ":4: column 'z' has '1,502', which does not have the decimal mark"},
      {plain + "3,0,0,\"0\n\n", ":5: the quote opened on line 4 is not closed"},
      {"x,y,z,var_r\n0,0,0,-1\n", ":2: column 'var_r' has '-1', which is negative"},
      {"x,y,z,var_z [cm2]\n", ":1: column 'var_z [cm2]' is not in mm^2"},
      {as_utf16(plain + "3,0,0,1") + std::string("\0\xd8\x32\0", 4), ":4: column 'z' has '1?2'"},
      {plain + std::string(1 << 20, '7'), ":4: the line is longer than 65536 bytes"}};
  for (const auto &[text, expected] : cases) {
    save(text);
    EXPECT_EQ(refusal().substr(0, std::string(expected).size()), expected);
  }
}

TEST_F(reader, a_variance_may_name_its_unit) {
  for (const std::string unit : {" [mm2]", " (mm^2)", "/mm**2", "_mm2", " in mm\u00b2", " [mm\xb2]"}) {
    const event input =
        read("hit_id [-],x [mm],y,z,var_r" + unit + ",var_z" + unit + ",var_z_old\n7,0,0,0,4,9,1\n");
    ASSERT_EQ(input.variances.size(), 1U) << unit;
    EXPECT_EQ(input.variances[0].r, 4);
    EXPECT_EQ(input.variances[0].z, 9);
    EXPECT_EQ(input.ids[0], 7U);
  }
}

TEST_F(reader, a_quote_inside_a_field_swallows_no_row) {
  EXPECT_EQ(hit_table(read("x,y,z,note\n1.5,-2,0.25,3\" pipe\n3,4,1500,5\" pipe\n")), plain);
}

TEST_F(reader, a_small_file_cannot_hold_endless_text) {
  path += ".gz";
  const auto save_repeated = [&](const std::string &line, std::size_t total) {
    save(line);
    std::ostringstream member; // gzip data may be a sequence of such members.
    member << std::ifstream(path).rdbuf();
    save("x,y,z,note\n");
    std::ofstream file(path, std::ios::app);
    for (std::size_t written = 0; written <= total; written += line.size())
      file << member.str();
  };
  save_repeated("# " + std::string(60000, 'a') + "\n", most_skipped_bytes);
  EXPECT_NE(refusal().find("more than 64 MiB of comments"), std::string::npos);
  save_repeated("1,2,3," + std::string(60000, 'a') + "\n", text_without_limit);
  EXPECT_NE(refusal().find("the limit is 100 times as many"), std::string::npos);
}

TEST_F(reader, gzip_data_that_is_cut_off_anywhere_is_refused) {
  path += ".gz";
  EXPECT_EQ(hit_table(read(plain)), plain);
  for (auto size = std::filesystem::file_size(path) - 1; size >= 2; --size) {
    std::filesystem::resize_file(path, size);
    EXPECT_NE(refusal().find("cut off"), std::string::npos) << size << " bytes" << refusal();
  }
}

/// FALX_FUZZ_ROUNDS asks for a longer run.
TEST_F(reader, mutated_files_are_refused_or_give_finite_hits) {
  const char *rounds = std::getenv("FALX_FUZZ_ROUNDS");
  const std::string pieces[] = {",",
                                ";",
                                "\t",
                                " ",
                                "\"",
                                "\n",
                                "\r",
                                ".",
                                "-",
                                "+",
                                "e",
                                "e99",
                                "inf",
                                "x",
                                "#",
                                "\xff\xfe",
                                "\x1f\x8b",
                                "\xc2\xa0",
                                "99999999999999999999",
                                {'\0'}};
  std::mt19937 random;
  int accepted = 0;
  for (long left = rounds ? std::strtol(rounds, nullptr, 10) : 3000; left > 0; --left) {
    std::string text = left % 8 == 0 ? as_utf16(plain) : plain;
    for (auto edits = 1 + random() % 4; edits > 0; --edits)
      text.replace(random() % (text.size() + 1), random() % 3, pieces[random() % std::size(pieces)]);
    try {
      const event input = read(text);
      ++accepted;
      ASSERT_EQ(input.ids.size(), input.hits.size());
      for (const position &p : input.hits)
        ASSERT_TRUE(std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z)) << text;
    } catch (const input_error &problem) {
      ASSERT_TRUE(std::string(problem.what()).starts_with(path + ":")) << problem.what();
    }
  }
  EXPECT_GT(accepted, 0);
}

} // namespace
} // namespace seeding
