#pragma once

#include "drivers/explore/runner.hpp"
#include "drivers/schedules/schedule_file.hpp"

/// A saved turn counts steps that the user never wrote: those inside library models, and the ends
/// of locals. Where their number has changed, the turns are fitted to the outline one by one.
///
/// A probe runs the turns so far and a long one more, which shows what its actor would do. The turn
/// gets the length nearest to the saved one that takes just its actions. If the actor is blocked,
/// others first take the steps that the outline does not show. The outline leaves some things open,
/// such as which part of an interrupted call had the effect. So if the run strays or ends
/// differently, a local search varies the lengths, choices and addresses that led up to there.
namespace plait::drivers {

/// The schedule whose run is most like the saved one; the saved turns if none is better. Unless the
/// user is known to have edited the program, there is a search, and any way to the saved violation
/// is better.
runtime::Schedule steer_by_outline(const ScheduleFile& file, const frontend::SiteTable& sites,
                                   Runner& runner, bool is_edited);

}  // namespace plait::drivers
