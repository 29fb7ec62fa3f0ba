#include "tests/differential/rc11/catalogue.hpp"

#include <array>

namespace plait::differential::rc11 {
namespace {

constexpr bool allowed = true;
constexpr bool forbidden = false;

// clang-format off
constexpr auto classics = std::to_array<Classic>({
    // Coherence and atomicity.
    {"CoWW", "Wx1 Wx2 | Ry ; Rx", "01", forbidden},
    {"CoRR", "Wx1 Wx2 | Rx Rx", "21", forbidden},
    {"CoRR2", "Wx1 | Wx2 | Rx Rx | Rx Rx", "1221", forbidden},
    {"CoRW", "Rx Wx1 | Wx2 ; Rx", "22", forbidden},
    {"CoWR", "Wx1 Rx | Wx2 Rx", "21", forbidden},
    {"increments", "Ax1 | Ax1 | Ix1 ; Rx", "002", forbidden},
    {"store inside an exchange", "Xx1 | Wx2 ; Rx", "01", forbidden},
    {"equal values", "Wx1 Wy1.rel Wx1 | Wx2 | Ry.acq Rx Rx", "121", allowed},

    // Stores need not take their places in the order in which they ran.
    {"2+2W", "Wx1.rel Wy2.rel | Wy1.rel Wx2.rel ; Rx Ry", "11", allowed},
    {"2+2W sc", "Wx1.sc Wy2.sc | Wy1.sc Wx2.sc ; Rx Ry", "11", forbidden},
    {"2+2W fences", "Wx1 F.sc Wy2 | Wy1 F.sc Wx2 ; Rx Ry", "11", forbidden},
    {"S", "Wx2 Wy1 | Ry Wx1 ; Rx", "12", allowed},
    {"S rel acq", "Wx2 Wy1.rel | Ry.acq Wx1 ; Rx", "12", forbidden},
    {"exchange before a store that ran", "Wx2 Wy1 | Ry Xx1 | Rx ; Rx", "1012", allowed},
    {"R", "Wx1.rel Wy1.rel | Wy2.rel Rx.acq ; Ry", "02", allowed},
    {"R sc", "Wx1.sc Wy1.sc | Wy2.sc Rx.sc ; Ry", "02", forbidden},
    {"LB", "Rx Wy1 | Ry Wx1", "11", forbidden},
    {"LB with branches", "Rx ?1 Wy1 | Ry ?1 Wx1", "11", forbidden},

    // Synchronisation.
    {"MP", "Wx1 Wy1 | Ry Rx", "10", allowed},
    {"MP rel acq", "Wx1 Wy1.rel | Ry.acq Rx", "10", forbidden},
    {"MP rel", "Wx1 Wy1.rel | Ry Rx.acq", "10", allowed},
    {"MP fences", "Wx1 F.rel Wy1 | Ry F.acq Rx", "10", forbidden},
    {"MP fences swapped", "Wx1 F.acq Wy1 | Ry F.rel Rx", "10", allowed},
    {"MP plain", "Wd1.na Wy1.rel | Ry.acq ?1 Rd.na", "data-race", forbidden},
    {"MP plain relaxed", "Wd1.na Wy1 | Ry.acq ?1 Rd.na", "data-race", allowed},
    {"MP, one of two equal stores", "Wx1 Wy1.rel | Wy1 | Ry.acq Rx", "10", allowed},
    {"WRC", "Wx1 | Rx Wy1.rel | Ry.acq Rx", "110", forbidden},
    {"WRC relaxed", "Wx1.rel | Rx.acq Wy1 | Ry.acq Rx", "110", allowed},
    {"ISA2", "Wx1 Wy1.rel | Ry F.ar Wz1 | Rz.acq Rx", "110", forbidden},
    {"release sequence", "Wx1 Wy1.rel | Ay1 | Ry.acq Rx", "120", forbidden},
    {"release sequence from a fence", "Wx1 F.rel Wy1 | Cy12 | Ry F.acq Rx", "120", forbidden},
    {"release sequence, own store", "Wx1 Wy1.rel Wy2 | Ry.acq Rx", "20", allowed},
    {"release sequence, own store last", "Wx1 Wy1.rel Ay1 Wy3 | Ry.acq Rx", "130", allowed},
    {"release sequence, own store and a fence", "Wx1 Xy1.rel Wy2 | Ny0 F.acq Rx", "020", allowed},
    {"release sequence, own store and data", "Wd1.na Wy1.rel Wy2 | Ry.acq ?2 Rd.na", "data-race", allowed},
    {"release sequence, other store", "Wx1 Wy1.rel | Ry ?1 Wy2 | Ry.acq Rx", "120", allowed},
    {"reference count", "Wd1.na Ax1.rel ?1 F.acq Re.na | We1.na Ax1.rel ?1 F.acq Rd.na", "data-race", forbidden},
    {"failed exchange is old", "Wx1 Wy1 | Ry Cx12.sc", "10", allowed},
    {"failure order", "Wx1 Wy1.rel | Cy02.acq.rlx Rx", "10", allowed},
    {"failure order and data", "Wd1.na Wy1.rel | Cy02.ar.rlx ?1 Rd.na", "data-race", allowed},
    {"failure order in SB", "Wx1.sc Cy12.sc.acq | Wy1.sc Rx.sc", "00", allowed},
    {"failure order acq", "Wx1 Wy1.rel | Cy02.acq.acq Rx", "10", forbidden},
    {"sequence lock", "Wx1 F.rel Wy1 Wx2.rel | Rx.acq Ry F.acq Rx", "010", forbidden},
    {"creation and join", "Wx1 + - Ry | Rx Wy1", "01", forbidden},

    // The SC axiom.
    {"SB", "Wx1.rel Ry.acq | Wy1.rel Rx.acq", "00", allowed},
    {"SB sc", "Wx1.sc Ry.sc | Wy1.sc Rx.sc", "00", forbidden},
    {"SB one weaker", "Wx1.sc Ry.acq | Wy1.sc Rx.sc", "00", allowed},
    {"SB fences", "Wx1 F.sc Ry | Wy1 F.sc Rx", "00", forbidden},
    {"SB fence and sc", "Wx1 F.sc Ry | Wy1.sc Rx.sc", "00", forbidden},
    {"SB exchanges", "Xx1.ar Ry.acq | Xy1.ar Rx.acq", "0000", allowed},
    {"SB around sc exchanges", "Wx1 Xz1.sc Ry | Wy1 Xd1.sc Rx", "0000", allowed},
    {"SB rfis", "Wx1.sc Rx.acq Ry.sc | Wy1.sc Ry.acq Rx.sc", "1010", forbidden},
    {"SB rfis, weaker stores", "Wx1 Rx.sc Ry.sc | Wy1 Ry.sc Rx.sc", "1010", allowed},
    {"IRIW", "Wx1.rel | Rx.acq Ry.acq | Ry.acq Rx.acq | Wy1.rel", "1010", allowed},
    {"IRIW sc", "Wx1.sc | Rx.sc Ry.sc | Ry.sc Rx.sc | Wy1.sc", "1010", forbidden},
    {"IRIW-acq-sc", "Wx1.sc | Rx.acq Ry.sc | Ry.acq Rx.sc | Wy1.sc", "1010", allowed},
    {"IRIW fences", "Wx1 | Rx F.sc Ry | Ry F.sc Rx | Wy1", "1010", forbidden},
    {"RWC sc", "Wx1.sc | Rx.sc Ry.sc | Wy1.sc Rx.sc", "100", forbidden},
    {"RWC acq", "Wx1.sc | Rx.acq Ry.sc | Wy1.sc Rx.sc", "100", allowed},
    {"RWC fences", "Wx1 | Rx F.sc Ry | Wy1 F.sc Rx", "100", forbidden},
    {"W+RWC", "Wx1 Wz1.rel | Rz.acq F.sc Ry | Wy1 F.sc Rx", "100", forbidden},
    {"WWmerge", "Rx.acq Ry.sc | Wx1.sc Wx2.sc | Wy1.sc Rx.sc", "200", allowed},
    {"Z6.U", "Wx1.sc Wy1.rel | Ay1.sc Ry | Wy3.sc Rx.sc", "130", allowed},
    {"sc across a message", "Wx1.sc Wz1.rel | Rz.acq Ry.sc | Wy1.sc Rx.sc", "100", forbidden},
    {"sc across a message in x", "Wx1.sc Wx2.rel | Rx.acq Ry.sc | Wy1.sc Rx.sc", "200", allowed},
    {"sc across a message in x, after z", "Wx1.sc Wz1 Wx2.rel | Rx.acq Ry.sc | Wy1.sc Rx.sc", "200", forbidden},
    {"sc across a message in x, after data", "Wx1.sc Wd1.na Wx2.rel | Rx.acq Ry.sc | Wy1.sc Rx.sc", "200", allowed},
    {"sc across a message in y", "Wx1.sc Wy1.rel | Ry.acq Ry.sc | Wy2.sc Rx.sc ; Ry", "1102", allowed},
    {"sc across a mutex", "Wx1.sc Lm Wz1 Um | Lm Rz Um Ry.sc | Wy1.sc Rx.sc", "100", forbidden},
    {"sc across a creation", "Wx1.sc + | Ry.sc | Wy1.sc Rx.sc", "00", forbidden},
    {"sc load of a weaker store", "Wx1.sc Wx2 | Rx.sc Ry.sc | Wy1.sc Rx.sc", "200", allowed},
    {"fence before a message", "Wx1 F.sc Wz1 | Rz.acq Ry | Wy1.sc Rx.sc", "100", forbidden},
    {"fence after a message", "Wx1 Wz1.rel | Rz F.sc Ry | Wy1.sc Rx.sc", "100", forbidden},

    // The library.
    {"MP mutex", "Wx1 Lm Wy1 Um | Lm Ry Um Rx", "10", forbidden},
    {"SB two mutexes", "Wx1 Lm Um Ry | Wy1 Ln Un Rx", "00", allowed},
    {"SB one mutex", "Wx1 Lm Um Ry | Wy1 Lm Um Rx", "00", forbidden},
    {"sections in the other order", "Lm Wx1 Um Wy1 | Ry Lm Rx Um", "10", forbidden},
    {"failed try orders nothing", "Wx1 Lm Um | Ym Um ?0 Rx", "00", allowed},
    {"failed try is old", "Lm Um Wx1 | Rx Ym Um", "10", allowed},
    {"failed try is coherent", "Lm Um Wx1.rel | Rx.acq Ym Um", "10", forbidden},
    {"semaphore", "Wd1.na Up | Lp Rd.na", "data-race", forbidden},
    {"failed take is old", "Up Wx1 | Rx Yp", "10", allowed},
    {"rwlock", "Lw Wx1 Wy1 Uw | Lr Ry Rx Ur | Yr Rx Ur", "1011", forbidden},
    {"barrier", "Wx1 B Ry | Wy1 B Rx", "01", forbidden},
    {"locks in two orders", "Lm Ln Un Um Wx1 | Rx ?1 Ln Lm Um Un", "deadlock", forbidden},
    {"deadlock after an old value", "Wx1 Wy1 Lm | Ry ?1 Rx ?0 Lm", "deadlock", allowed},
    {"publication", "P1.rel | G.acq", "data-race", forbidden},
    {"relaxed publication", "P1 | G.acq", "uninitialized-read", allowed},
    {"reclamation", "P1.rel Sx1.acq D | G.acq Wx1.rel", "data-race", forbidden},
    {"hazard pointer", "P1.rel Wy1.sc Rx.sc ?0 D | Wx1.sc Ry.sc ?0 G.acq", "use-after-free", forbidden},
    {"hazard pointer rel acq", "P1.rel Wy1.rel Rx.acq ?0 D | Wx1.rel Ry.acq ?0 G.acq", "use-after-free", allowed},

    // Loops.
    {"relaxed spin", "Wx1 Wy1 | Sy1 Rx", "livelock", forbidden},
    {"spin on a passing value", "Wx1 Wx2 | Sx1", "livelock", allowed},
    {"hand-over", "Wx1 Wy1.rel Nx1 | Sy1.acq Wx2", "livelock", forbidden},
    {"hand-over overtakes", "Wx1 Wy1 Nx1 | Sy1 Wx2", "livelock", allowed},
    {"test-and-set lock", "Tx1.acq Ry Wy1 Wx0.rel | Tx1.acq Ry Wy2 Wx0.rel", "00", forbidden},
    {"relaxed unlock", "Kx01.acq Ry Wy1 Wx0 | Kx01.acq Ry Wy2 Wx0", "00", allowed},
    {"lock by fences", "Tx1 F.acq Wd1.na F.rel Wx0 | Kx01 F.acq Rd.na F.rel Wx0", "data-race", forbidden},
    {"polling", "Wy1 Lm Wx1.na Um | Qx1.na Ry", "0", forbidden},
    {"spinning try", "Zm Wx1 Wy1 Um | Zm Ry Rx Um", "10", forbidden},
    {"Dekker", "Wx1.sc Sy0.sc Wd1.na Wx0.rel | Wy1.sc Rx.sc ?0 Wd2.na Wy0.rel", "data-race", forbidden},
});
// clang-format on

}  // namespace

std::span<const Classic> catalogue() {
    return classics;
}

}  // namespace plait::differential::rc11
