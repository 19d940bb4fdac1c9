#pragma once

#include <memory>

#include "driver/formats/result_writer.h"

namespace dtq {

// --format csv for a script that calls row(); see docs/language.md#tables. The lines that it prints
// around its tables go to the messenger.
std::unique_ptr<ResultWriter> make_table_csv_writer(OutputFile& output, const Program& program,
                                                    const Messenger& messenger);

}  // namespace dtq
