// How a compiler that runs under `falx-migrate --intercept` leaves its command.
#pragma once

namespace falx::migrate {

/// Names a folder. Each command is a file there: the working directory and then the words, each ended by a 0.
inline constexpr const char *records_variable = "FALX_MIGRATE_RECORDS";

} // namespace falx::migrate
