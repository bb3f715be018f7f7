// Bindless images.
#include "adapters/cuda/api.hpp"
#include "cuda/on_fake_gpu.hpp"

namespace falx::test {
namespace {

class cuda_images : public on_fake_gpu {
protected:
  void copy(ur_queue_handle_t queue, const void* from, void* to,
            ur_exp_image_copy_flags_t direction, ur_exp_image_copy_region_t region) {
    ok(urBindlessImagesImageCopyExp(queue, from, to, &shape, &shape, &format, &format, &region,
                                    direction, 0, nullptr, nullptr));
  }

  ur_image_format_t format{UR_IMAGE_CHANNEL_ORDER_R, UR_IMAGE_CHANNEL_TYPE_SIGNED_INT32};
  ur_image_desc_t shape{UR_STRUCTURE_TYPE_IMAGE_DESC, nullptr, UR_MEM_TYPE_IMAGE2D, 2, 2};
};

TEST_F(cuda_images, an_upload_sees_a_download_that_was_staged_before_it) {
  ur_exp_image_mem_native_handle_t memory = 0;
  ok(urBindlessImagesImageAllocateExp(context, devices[0], &format, &shape, &memory));
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  std::vector<int> through(4), found(4);
  fake_cuda::stall(true);
  add(queue, values, 5);
  ok(urEnqueueUSMMemcpy(queue, false, through.data(), values, 4 * sizeof(int), 0, nullptr,
                        nullptr));
  copy(queue, through.data(), reinterpret_cast<void*>(memory),
       UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE, {.dstOffset = {1, 0, 0}, .copyExtent = {1, 2, 1}});
  copy(queue, reinterpret_cast<void*>(memory), found.data(), UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_HOST,
       {.copyExtent = {2, 2, 1}});
  ok(urQueueFinish(queue));
  fake_cuda::stall(false);
  EXPECT_EQ(found, (std::vector{0, 5, 0, 5}));
  ok(urBindlessImagesImageFreeExp(context, devices[0], memory));
}

TEST_F(cuda_images, integers_are_not_filtered_and_a_missing_axis_has_no_border) {
  using namespace adapter::cuda;
  shape.height = 0;
  ur_exp_image_mem_native_handle_t memory = 0;
  ur_exp_image_native_handle_t texture = 0;
  const ur_sampler_desc_t sampler{UR_STRUCTURE_TYPE_SAMPLER_DESC, nullptr, false,
                                  UR_SAMPLER_ADDRESSING_MODE_CLAMP, UR_SAMPLER_FILTER_MODE_LINEAR};
  ok(urBindlessImagesImageAllocateExp(context, devices[0], &format, &shape, &memory));
  ok(urBindlessImagesSampledImageCreateExp(context, devices[0], memory, &format, &shape, &sampler,
                                           &texture));
  EXPECT_EQ(
      fake_cuda::modes_of_newest_texture(),
      (std::array{CU_TR_ADDRESS_MODE_BORDER, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP,
                  CU_TR_FILTER_MODE_POINT, texture_reads_integers}));
  ok(urBindlessImagesSampledImageHandleDestroyExp(context, devices[0], texture));
  ok(urBindlessImagesImageFreeExp(context, devices[0], memory));
}

TEST_F(cuda_images, a_format_that_the_hardware_lacks_is_refused) {
  format.channelOrder = UR_IMAGE_CHANNEL_ORDER_RGB;
  ur_exp_image_mem_native_handle_t memory = 0;
  EXPECT_EQ(urBindlessImagesImageAllocateExp(context, devices[0], &format, &shape, &memory),
            UR_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT);
}

} // namespace
} // namespace falx::test
