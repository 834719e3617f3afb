#include "cases/block_load_store/problem.hpp"
#include "validators/each.cuh"

namespace cubscope {
namespace {

Findings check_places_added(Executor executor, Array input, Array output, std::size_t tile_size) {
  return check_each(executor, output, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return input.raw(i) + (i % tile_size);
  });
}

const RegisterFamily<BlockLoadStoreProblem> block_load_store_family(
    collective_family<BlockLoadStoreProblem>("each tile loaded and stored by a block"));

}  // namespace

BlockLoadStoreProblem::BlockLoadStoreProblem(const Params& params, Workspace& workspace)
    : TiledProblem(params, workspace, Tiles::size_of(params.text("tile"))) {
  output = workspace.output("output", input.type, input.size);
}

void BlockLoadStoreProblem::check(Executor executor, Verdict& verdict) const {
  verdict.add("elements", check_places_added(executor, input, output, tile_size));
}

}  // namespace cubscope
