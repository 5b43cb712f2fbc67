// Heat spreads from the top edge of a plate. Each MPI rank has a band of its rows on a device of its own.
// Usage: mpirun -n RANKS heat [SIDE [STEPS [FILE]]]; FILE gets the temperatures as raw floats.
#include <oclpp/oclpp.hpp>

#include <mpi.h>

#include <charconv>
#include <fstream>
#include <iostream>
#include <numeric>

using namespace oclpp;

namespace {

constexpr const char* source = R"(
kernel void spread(global float* next, global const float* now, uint width) {
    const size_t x = get_global_id(0);
    const size_t i = (get_global_id(1) + 1) * width + x;
    const float sides = (x > 0 ? now[i - 1] : 0) + (x + 1 < width ? now[i + 1] : 0);
    next[i] = 0.25f * (sides + now[i - width] + now[i + width]);
})";

struct Place {
    explicit Place(MPI_Comm group) {
        MPI_Comm_rank(group, &rank);
        MPI_Comm_size(group, &ranks);
    }

    int rank = 0;
    int ranks = 1;
};

/// The ranks of one machine take turns among the devices that are of its best one's kind.
Device own_device() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    const Place local(machine);
    MPI_Comm_free(&machine);
    const Device best = Device::select();
    std::vector<Device> devices = best.platform().devices();
    std::erase_if(devices, [&](const Device& device) { return device.type() != best.type(); });
    return devices[static_cast<std::size_t>(local.rank) % devices.size()];
}

/// Some rows of the plate, between a copy of the row above them and one of the row below.
class Band {
public:
    Band(std::size_t width, std::size_t rows) : width_(width), rows_(rows) {
        if (world_.rank == 0) {
            now_.fill(100.0F).len(width).enq();
            next_.fill(100.0F).len(width).enq();
        }
    }

    void step() {
        const int above = world_.rank > 0 ? world_.rank - 1 : MPI_PROC_NULL;
        const int below = world_.rank + 1 < world_.ranks ? world_.rank + 1 : MPI_PROC_NULL;
        pass_row(1, above, rows_ + 1, below);
        pass_row(rows_, below, 0, above);
        spread_.cmd().args(next_, now_, width_).for_each({width_, rows_}).enq();
        std::swap(now_, next_);
    }

    [[nodiscard]] std::vector<float> temperatures() const {
        std::vector<float> values(rows_ * width_);
        now_.read(values).offset(width_).enq();
        return values;
    }

private:
    void pass_row(std::size_t sent, int to, std::size_t received, int from) {
        if (to != MPI_PROC_NULL) {
            now_.read(row_).offset(sent * width_).enq();
        }
        MPI_Sendrecv_replace(row_.data(), static_cast<int>(width_), MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
        if (from != MPI_PROC_NULL) {
            now_.write(row_).offset(received * width_).enq();
        }
    }

    std::size_t width_;
    std::size_t rows_;
    Place world_{MPI_COMM_WORLD};
    ProQue pq_ = ProQue::builder().src(source).device(own_device()).dims({width_, rows_ + 2}).build();
    Kernel spread_ = pq_.kernel_builder("spread").build();
    Buffer<float> now_ = pq_.create_buffer<float>();
    Buffer<float> next_ = pq_.create_buffer<float>();
    std::vector<float> row_ = std::vector<float>(width_);
};

int number(std::string_view name, std::string_view text, int least, int most) {
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
        throw std::invalid_argument(std::string(name) + " must be from " + std::to_string(least) + " to " +
                                    std::to_string(most) + ", not '" + std::string(text) + "'");
    }
    return value;
}

void run(const std::vector<std::string>& arguments) {
    const Place world(MPI_COMM_WORLD);
    // Each rank needs a row, and MPI counts the plate's cells in an int.
    const int side = number("SIDE", arguments.empty() ? "512" : arguments[0], world.ranks, 46340);
    const int steps = number("STEPS", arguments.size() < 2 ? "1000" : arguments[1], 0, INT32_MAX);
    std::vector<int> starts;
    std::vector<int> cells;
    for (int rank = 0; rank < world.ranks; ++rank) {
        starts.push_back(side * rank / world.ranks * side);
        cells.push_back((side * (rank + 1) / world.ranks * side) - starts.back());
    }
    const auto width = static_cast<std::size_t>(side);
    const int own_cells = cells[static_cast<std::size_t>(world.rank)];

    Band band(width, static_cast<std::size_t>(own_cells) / width);
    for (int step = 0; step < steps; ++step) {
        band.step();
    }

    std::vector<float> plate(world.rank == 0 ? width * width : 0);
    MPI_Gatherv(band.temperatures().data(), own_cells, MPI_FLOAT, plate.data(), cells.data(), starts.data(),
                MPI_FLOAT, 0, MPI_COMM_WORLD);
    if (world.rank != 0) {
        return;
    }
    std::cout << "mean temperature: " << std::accumulate(plate.begin(), plate.end(), 0.0) / side / side
              << '\n';
    if (arguments.size() > 2) {
        std::ofstream file(arguments[2], std::ios::binary);
        file.write(reinterpret_cast<const char*>(plate.data()), std::ssize(std::as_bytes(std::span(plate))));
        if (!file.flush()) {
            throw std::runtime_error("cannot write '" + arguments[2] + "'");
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    // The library has threads, though only this one calls MPI.
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    int status = 0;
    try {
        run({argv + 1, argv + argc});
    } catch (const std::invalid_argument& error) {
        // Every rank has come here, so they can end in order, which an abort would not let the message
        // survive.
        if (Place(MPI_COMM_WORLD).rank == 0) {
            std::cerr << "heat: " << error.what() << '\n';
        }
        status = 2;
    } catch (const std::exception& error) {
        std::cerr << "heat: " << error.what() << '\n';
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Finalize();
    return status;
}
