#pragma once

#include "encoder/prover.hpp"
#include "encoder/reductions.hpp"
#include "search/team/parcel.hpp"

/// A helper gets all that the provers read, so it needs neither the sources nor the program.
namespace plait::drivers {

void put_graph(search::Parcel& parcel, const runtime::EventGraph& graph);
runtime::EventGraph get_graph(search::ParcelReader& reader);

/// Without its graph, whose nodes and edges must be those that it was built from.
void put_problem(search::Parcel& parcel, const encoder::Problem& problem);
encoder::Problem get_problem(search::ParcelReader& reader, const runtime::EventGraph& graph,
                             const encoder::Reductions& reductions);

void put_witness(search::Parcel& parcel, const encoder::Witness& witness);
encoder::Witness get_witness(search::ParcelReader& reader);

}  // namespace plait::drivers
