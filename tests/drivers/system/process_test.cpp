#include "drivers/system/process.hpp"

#include <gtest/gtest.h>

#include <array>
#include <csignal>

#include "drivers/system/descriptor.hpp"

namespace plait::drivers {
namespace {

Launch shell(const std::string& script, int output = -1) {
    return {.words = {"sh", "-c", script},
            .variables = {"ANSWER=42"},
            .inherited = {},
            .output = output};
}

TEST(Process, SaysHowItEnded) {
    EXPECT_EQ(describe_end(Process(shell("exit $ANSWER")).wait()), "exited with status 42");
    EXPECT_EQ(describe_end(Process(shell("kill -KILL $$")).wait()), "was killed by SIGKILL");
}

TEST(Process, ThrowsIfTheProgramIsMissing) {
    Launch launch;
    launch.words = {"/no/such/program"};
    EXPECT_THROW(Process{launch}, std::system_error);
}

TEST(Process, TakesItsDescendantsAlong) {
    const Pipe pipe;
    std::array<char, 32> digits{};
    {
        const Process process(shell("sleep 1000 & echo $!; wait", pipe.writer.get()));
        ASSERT_GT(read(pipe.reader.get(), digits.data(), digits.size() - 1), 0);
        EXPECT_EQ(kill(std::stoi(digits.data()), 0), 0);
    }
    EXPECT_EQ(kill(std::stoi(digits.data()), 0), -1);
}

TEST(Process, WaitingEndsWithTheChildThoughItsForkLivesOn) {
    Pipe pipe;
    Watchdog watchdog(10);
    Process process(shell("sleep 1000 & kill -KILL $$", pipe.writer.get()));
    pipe.writer = {};
    EXPECT_NO_THROW(process.await(pipe.reader.get(), watchdog));
    EXPECT_EQ(describe_end(process.wait()), "was killed by SIGKILL");
}

TEST(Process, WaitingEndsWithTheWatchdog) {
    const Pipe pipe;
    Watchdog watchdog(0.01);
    const Process process(shell("sleep 1000"));
    EXPECT_THROW(process.await(pipe.reader.get(), watchdog), Interrupted);
    EXPECT_EQ(watchdog.cause(), "the time limit of 0.01 s (--timeout) was reached");
    watchdog.lift_limits();
    EXPECT_FALSE(watchdog.expired());
}

}  // namespace
}  // namespace plait::drivers
