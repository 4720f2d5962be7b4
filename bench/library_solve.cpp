// usage: library_solve MACHINE ROUNDS < BLOCKS
// Prints the mean microseconds of the library's solve(), in the fastest round.
#include <algorithm>
#include <iostream>

#include <supersched/supersched.hpp>

int main(int count, char** arguments) {
  using namespace supersched;
  if (count != 3) return 2;
  const Machine machine = find_machine(arguments[1]);
  std::vector<Block> blocks;
  for (std::string line; std::getline(std::cin, line);) blocks.push_back(read_block(line));
  double best = kNoTimeLimit;
  for (int round = std::stoi(arguments[2]); round > 0; --round) {
    const Stopwatch stopwatch;
    for (const Block& block : blocks) solve(block, machine);
    best = std::min(best, stopwatch.seconds());
  }
  std::cout << 1e6 * best / static_cast<double>(blocks.size()) << '\n';
}
