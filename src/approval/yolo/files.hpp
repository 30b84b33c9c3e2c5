#pragma once

#include "approval/yolo/inspection.hpp"

// What it would mean for a call to touch a file. Names are as the program gets them, and may hold marks.
namespace muntin::approval {

enum class Place { workspace, scratch, elsewhere };
enum class Depth { single, recursive };

// The real path, or nothing if it cannot be told.
std::optional<Path> locate(const Call& call, const std::string& name);
// The same, but a link at the end is not followed.
std::optional<Path> locate_entry(const Call& call, const std::string& name);
Place place_of(const Inspection& inspection, const Path& real);
bool is_secret(const Path& path);
bool is_there(const Path& path);
bool is_folder(const Path& path);
// The text of a small file, as it will be once the earlier parts of the command line have run.
std::optional<std::string> text_of(const Call& call, const std::string& name);
// The nearest file of this name in the call's folder or above it, within the workspace.
std::optional<Path> find_upwards(const Call& call, const std::string& name);

void check_read(const Call& call, const std::string& name, Depth depth = Depth::single);
// For a change to a file. `text` is what it would then hold.
void check_write(const Call& call, const std::string& name, const std::string& text = mark::unknown);
// For a write that keeps nothing of what the file holds.
void check_replace(const Call& call, const std::string& name, const std::string& text = mark::unknown);
// For a program that changes whatever it likes in this folder.
void check_work_in(const Call& call, const std::string& folder = ".");
void check_removal(const Call& call, const std::string& name, Depth depth);
// For a change to each file that a real path with mark::beneath stands for. If it `replaces` them, none is read first.
void check_sweep(const Call& call, const Path& real, bool replaces);

// Whether text that may be anything is meant as a path that leaves the current folder.
bool looks_like_far_path(const std::string& text);

} // namespace muntin::approval
