#include "search/team/ways.hpp"

namespace plait::search {

namespace {

/// Goes to the process that has taken the link, and so knows what its local state is.
struct Lead {
    std::uint32_t goal;
    Link link;
    /// The link only says at which state the way ends.
    bool is_end;
};

class WayTracer {
public:
    WayTracer(std::span<ReachedGoal> goals, Team& team, const Sharding& sharding, Courier& courier,
              const std::function<Link(StateId)>& link_to)
        : goals_(goals),
          team_(team),
          sharding_(sharding),
          courier_(courier),
          link_to_(link_to),
          outboxes_(team.size()) {}

    void run() {
        std::vector<Lead> leads;
        leads.reserve(goals_.size());
        for (std::uint32_t goal = 0; goal < goals_.size(); ++goal) {
            leads.push_back({goal, goals_[goal].link, true});
        }
        do {
            for (const Lead& lead : std::exchange(leads, {})) {
                follow(lead);
            }
        } while (exchange(leads));
        for (ReachedGoal& goal : goals_) {
            std::ranges::reverse(goal.way);
        }
    }

private:
    void follow(Lead lead) {
        for (; lead.link.from != no_state; lead = {lead.goal, link_to_(lead.link.from), false}) {
            if (const ProcessId owner = sharding_.process_of(lead.link.from);
                owner != team_.self()) {
                outboxes_[owner].push_back(lead);
                has_handed_on_ = true;
                return;
            }
            if (!lead.is_end) {
                note(lead);
            }
        }
    }

    void note(const Lead& lead) {
        if (team_.is_leader()) {
            goals_[lead.goal].way.push_back(lead.link);
            return;
        }
        put(found_, lead);
        if (lead.link.unfolds == 0) {
            courier_.put_local(found_, lead.link.local);
        }
    }

    /// False once all ways have ended.
    bool exchange(std::vector<Lead>& leads) {
        std::vector<Parcel> parcels(team_.size());
        for (ProcessId process = 0; process < team_.size(); ++process) {
            put(parcels[process], has_handed_on_);
            put_all(parcels[process], std::exchange(outboxes_[process], {}));
        }
        std::ranges::copy(std::exchange(found_, {}), std::back_inserter(parcels[leader]));
        has_handed_on_ = false;
        team_.exchange(parcels);
        bool goes_on = false;
        for (const Parcel& parcel : parcels) {
            ParcelReader reader(parcel);
            goes_on |= reader.get<bool>();
            reader.get_all(leads);
            while (!reader.is_done()) {
                auto found = reader.get<Lead>();
                if (found.link.unfolds == 0) {
                    found.link.local = courier_.get_local(reader);
                }
                note(found);
            }
        }
        return goes_on;
    }

    std::span<ReachedGoal> goals_;
    Team& team_;
    const Sharding& sharding_;
    Courier& courier_;
    const std::function<Link(StateId)>& link_to_;
    /// By process.
    std::vector<std::vector<Lead>> outboxes_;
    bool has_handed_on_ = false;
    /// For the leader.
    Parcel found_;
};

}  // namespace

void trace_ways(std::span<ReachedGoal> goals, Team& team, const Sharding& sharding,
                Courier& courier, const std::function<Link(StateId)>& link_to) {
    WayTracer(goals, team, sharding, courier, link_to).run();
}

void put_goal(Parcel& parcel, const ReachedGoal& goal, const Courier& courier) {
    put(parcel, goal.link, goal.goal, goal.step, goal.racers.size());
    if (goal.goal == none) {
        courier.put_local(parcel, goal.link.local);
    }
    for (const Racer& racer : goal.racers) {
        put(parcel, racer);
        courier.put_local(parcel, racer.local);
    }
}

ReachedGoal get_goal(ParcelReader& reader, Courier& courier) {
    ReachedGoal goal{
        .link = reader.get<Link>(), .goal = reader.get<GoalId>(), .step = reader.get<StepId>()};
    goal.racers.resize(reader.get<std::size_t>());
    if (goal.goal == none) {
        goal.link.local = courier.get_local(reader);
    }
    for (Racer& racer : goal.racers) {
        racer = reader.get<Racer>();
        racer.local = courier.get_local(reader);
    }
    return goal;
}

}  // namespace plait::search
