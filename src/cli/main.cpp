#include <CLI/CLI.hpp>

int main(int argc, char** argv) {
  CLI::App app("Exact instruction scheduler", "supersched");
  CLI11_PARSE(app, argc, argv);
}
