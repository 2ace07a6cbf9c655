// AutomationSettings has the shape and the JSON names of an `operational` block, so its descriptor
// says which keys are read and of what type they are. The core checks their values.
#include "decisions/restrictions/reader/settings/settings.h"

#include <array>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/draft.h"
#include "decisions/restrictions/reader/fields.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "objects/field.h"

namespace kverdict::kube::restrictions {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Settings = v1::AutomationSettings;

constexpr absl::string_view kBypassLevel = "maintenanceWindowIgnoredMinResiliencyLevel";

// Today's key, and an older one that stands in for it when its layer lacks it.
constexpr std::array<std::pair<absl::string_view, absl::string_view>, 5> kOldSpellings = {{
    {"wasteMaxAutomationFrequency", "maxAutomationFrequency"},
    {"fixResiliencyMaxAutomationFrequency", "maxAutomationFrequency"},
    {kBypassLevel, "maintenanceWindowIgnoredForResiliency"},
    {"minimumGiB", "minimumGib"},
    {"maximumGiB", "maximumGib"},
}};

Field InAnySpelling(const Field& block, absl::string_view key) {
  Field field = block[key];
  for (const auto& [today, old] : kOldSpellings) {
    if (key == today && !field.present()) return block[old];
  }
  return field;
}

// Keys that mean nothing at a level are ignored there like any unknown key, whatever they hold.
bool IsReadAt(v1::AutomationLevel level, const FieldDescriptor& setting) {
  const absl::string_view key = setting.json_name();
  if (level == v1::AUTOMATION_LEVEL_CONTAINER) {
    if (setting.containing_type() == Settings::descriptor()) return key == "restrictions";
    return key != "workloadMinWasteUSDPerMonth";
  }
  if (key == "stopAllAutomation" || key == "cleanupAllAutomation") {
    return level == v1::AUTOMATION_LEVEL_CLUSTER;
  }
  return key != "automationMode" || level != v1::AUTOMATION_LEVEL_CLUSTER;
}

class SettingsReader {
 public:
  SettingsReader(const Object& object, Layer& layer) : object_(object), layer_(layer) {}

  void ReadMessage(const Field& block, const std::string& typed_path, Message& message) {
    const google::protobuf::Descriptor& type = *message.GetDescriptor();
    // To ignore a misspelt day could leave no window set, which means always open.
    if (&type == Settings::MaintenanceWindow::descriptor()) {
      RefuseOtherKeys(
          block, {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
    }
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& setting = *type.field(i);
      if (!IsReadAt(layer_.config.level(), setting)) continue;
      // A list is wrapped in a message of its own, which the object does not have.
      const Field field = setting.is_repeated() ? block : InAnySpelling(block, setting.json_name());
      if (!field.present()) continue;
      const std::string path = absl::StrCat(typed_path, ".", setting.name());
      layer_.sources.Note(path, object_, field);
      if (setting.is_repeated()) {
        ReadList(field, path, setting, message);
      } else if (setting.message_type() != nullptr) {
        ReadMessage(field, path, *message.GetReflection()->MutableMessage(&message, &setting));
      } else if (setting.json_name() == kBypassLevel && !block[kBypassLevel].present()) {
        message.GetReflection()->SetString(&message, &setting, field.Bool() ? "Low" : "None");
      } else {
        ReadScalar(field, setting, message);
      }
    }
  }

 private:
  void ReadList(const Field& list, const std::string& typed_path, const FieldDescriptor& setting,
                Message& message) {
    const google::protobuf::Reflection& reflection = *message.GetReflection();
    size_t index = 0;
    for (const Field& item : list.Items()) {
      if (setting.message_type() == nullptr) {
        reflection.AddString(&message, &setting, std::string(item.String()));
      } else {
        ReadMessage(item, absl::StrCat(typed_path, "[", index++, "]"),
                    *reflection.AddMessage(&message, &setting));
      }
    }
  }

  static void ReadScalar(const Field& field, const FieldDescriptor& setting, Message& message) {
    const google::protobuf::Reflection& reflection = *message.GetReflection();
    switch (setting.cpp_type()) {
      case FieldDescriptor::CPPTYPE_BOOL:
        return reflection.SetBool(&message, &setting, field.Bool());
      case FieldDescriptor::CPPTYPE_INT32:
        return reflection.SetInt32(&message, &setting, field.Int32().value_or(0));
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return reflection.SetDouble(&message, &setting, field.Number().value_or(0));
      default:
        // A duration of 0 needs no unit, so YAML makes a number of it.
        const bool zero = field.type() == Json::Type::kInteger && field.json().text() == "0";
        return reflection.SetString(&message, &setting, zero ? "0" : std::string(field.String()));
    }
  }

  const Object& object_;
  Layer& layer_;
};

Field BlockOf(const Field& automation, v1::AutomationLevel level, absl::string_view name) {
  if (level == v1::AUTOMATION_LEVEL_CONTAINER) return automation["containers"][name]["operational"];
  if (level == v1::AUTOMATION_LEVEL_CLUSTER_WORKLOAD_TYPE ||
      level == v1::AUTOMATION_LEVEL_NAMESPACE_WORKLOAD_TYPE) {
    return automation["workloadTypes"][name]["operational"];
  }
  return automation["operational"];
}

}  // namespace

Layer ReadLayer(const Object& config, v1::AutomationLevel level, absl::string_view name) {
  Layer layer;
  layer.config.set_level(level);
  layer.config.set_origin(OriginOf(config));
  if (level == v1::AUTOMATION_LEVEL_CONTAINER) layer.config.set_container(std::string(name));
  Reading reading(config);
  const Field block = BlockOf(reading.root()["spec"]["automation"], level, name);
  if (block.present()) {
    SettingsReader(config, layer).ReadMessage(block, "", *layer.config.mutable_settings());
  }
  layer.status = reading.status();
  return layer;
}

}  // namespace kverdict::kube::restrictions
