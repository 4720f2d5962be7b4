#include "learning/network_fit.hpp"

#include <cmath>
#include <vector>

#include <Eigen/Core>

#include "learning/draw.hpp"

namespace supersched {
namespace {

constexpr std::size_t kDecisionsPerBatch = 256;
constexpr float kWeightDecay = 0.03F;
/// The cross-entropy counts this much beside the choice.
constexpr float kOddsWeight = 0.25F;
/// A score further below the best counts as this, so that the softmax never divides by 0.
constexpr float kLowestLogit = -20;

// Eigen's matrices are stored by column, so here a column is an option, a decision or an input.
using FloatMatrix = Eigen::MatrixXf;

Eigen::Map<FloatMatrix> as_matrix(std::span<float> part, Index rows) {
  return {part.data(), rows, count_of(part) / rows};
}

using View = InputView (Inputs::*)() const;

/// Takes a batch forwards through the layers of network.hpp, and backwards to the gradient.
class BatchPass {
 public:
  void load(std::span<const Example* const> examples, InputCounts counts, View view) {
    examples_ = examples;
    first_option_.assign(1, 0);
    for (const Example* e : examples)
      first_option_.push_back(first_option_.back() + e->inputs.options);
    shared_.resize(counts.shared, count_of(examples));
    own_.resize(counts.own, first_option_.back());
    for (Index d = 0; d < count_of(examples); ++d) {
      const InputView inputs = (examples[d]->inputs.*view)();
      std::ranges::copy(inputs.shared, shared_.col(d).data());
      for (Index c = 0; c < inputs.options; ++c) {
        for (Index i = 0; i < counts.own; ++i) own_(i, first_option_[d] + c) = inputs.own[i][c];
      }
    }
  }

  void forwards(Network& network) {
    first_.noalias() = as_matrix(network.own, kFirstWidth).leftCols(own_.rows()) * own_;
    by_decision_.noalias() =
        as_matrix(network.shared, kFirstWidth).leftCols(shared_.rows()) * shared_;
    activate(first_, network.first_bias);
    sum_by_decision(first_, mean_);
    divide_by_options(mean_);
    second_.noalias() = as_matrix(network.inner, kSecondWidth) * first_;
    by_decision_.noalias() = as_matrix(network.pooled, kSecondWidth) * mean_;
    activate(second_, network.second_bias);
    scores_.noalias() = as_matrix(network.output, 1) * second_;
  }

  void backwards(Network& network, Network& gradient) {
    for (Index d = 0; d < count_of(examples_); ++d) score_gradient(*examples_[d], first_option_[d]);
    as_matrix(gradient.output, 1).noalias() = scores_ * second_.transpose();
    slope_.noalias() = as_matrix(network.output, kSecondWidth) * scores_;
    second_ = slope_.array() * second_.array().sign();
    sum_by_decision(second_, by_decision_);
    as_matrix(gradient.inner, kSecondWidth).noalias() = second_ * first_.transpose();
    as_matrix(gradient.pooled, kSecondWidth).noalias() = by_decision_ * mean_.transpose();
    as_matrix(gradient.second_bias, kSecondWidth) = by_decision_.rowwise().sum();

    slope_.noalias() = as_matrix(network.inner, kSecondWidth).transpose() * second_;
    mean_.noalias() = as_matrix(network.pooled, kSecondWidth).transpose() * by_decision_;
    divide_by_options(mean_);
    add_to_options(slope_, mean_);
    first_ = slope_.array() * first_.array().sign();
    sum_by_decision(first_, by_decision_);
    as_matrix(gradient.own, kFirstWidth).leftCols(own_.rows()).noalias() =
        first_ * own_.transpose();
    as_matrix(gradient.shared, kFirstWidth).leftCols(shared_.rows()).noalias() =
        by_decision_ * shared_.transpose();
    as_matrix(gradient.first_bias, kFirstWidth) = by_decision_.rowwise().sum();
  }

 private:
  FloatMatrix::ColsBlockXpr options_of(FloatMatrix& matrix, Index d) const {
    return matrix.middleCols(first_option_[d], examples_[d]->inputs.options);
  }
  void add_to_options(FloatMatrix& matrix, const FloatMatrix& terms) const {
    for (Index d = 0; d < terms.cols(); ++d) options_of(matrix, d).colwise() += terms.col(d);
  }
  void sum_by_decision(FloatMatrix& matrix, FloatMatrix& sums) const {
    sums.resize(matrix.rows(), count_of(examples_));
    for (Index d = 0; d < sums.cols(); ++d) sums.col(d) = options_of(matrix, d).rowwise().sum();
  }
  void divide_by_options(FloatMatrix& sums) const {
    for (Index d = 0; d < sums.cols(); ++d)
      sums.col(d) /= static_cast<float>(examples_[d]->inputs.options);
  }
  template <std::size_t kSize>
  void activate(FloatMatrix& layer, std::array<float, kSize>& bias) {
    by_decision_.colwise() += as_matrix(bias, kSize).col(0);
    add_to_options(layer, by_decision_);
    layer = layer.cwiseMax(0.F);
  }

  /// Replaces the scores by the gradient of two losses: -log P(an optimal option), and each
  /// option's cross-entropy.
  void score_gradient(const Example& example, Index first_option) {
    const std::span<float> scores(&scores_(first_option), example.inputs.options);
    const float highest = std::ranges::max(scores);
    Scores shares{};
    float all = 0;
    float good = 0;
    for (Index c = 0; c < count_of(scores); ++c) {
      shares[c] = std::exp(std::max(scores[c] - highest, kLowestLogit));
      all += shares[c];
      good += example.is_optimal(c) ? shares[c] : 0;
    }
    for (Index c = 0; c < count_of(scores); ++c) {
      const float label = example.is_optimal(c) ? 1 : 0;
      const float chance = 1 / (1 + std::exp(-std::clamp(scores[c], kLowestLogit, -kLowestLogit)));
      scores[c] =
          example.weight * (shares[c] * (1 / all - label / good) + kOddsWeight * (chance - label));
    }
  }

  std::span<const Example* const> examples_;
  std::vector<Index> first_option_;  // Each decision's options are the columns from here on.
  FloatMatrix shared_, own_, first_, mean_, second_, scores_, by_decision_, slope_;
};

/// This is Kingma and Ba's optimizer, with Loshchilov and Hutter's weight decay.
class Adam {
 public:
  explicit Adam(InputCounts inputs) : means_(inputs), squares_(inputs) {}

  void step(Network& network, Network& gradient, float rate) {
    mean_bias_ *= kMeanDecay;
    square_bias_ *= kSquareDecay;
    const float stride = rate * std::sqrt(1 - square_bias_) / (1 - mean_bias_);
    const auto update = [&](const char* /*name*/, auto weights, auto slopes, auto means,
                            auto squares) {
      for (std::size_t i = 0; i < weights.size(); ++i) {
        // The floor keeps a dead unit's moments from becoming slow, subnormal numbers.
        const float slope = slopes[i] + kFloor;
        means[i] += (1 - kMeanDecay) * (slope - means[i]);
        squares[i] += (1 - kSquareDecay) * (slope * slope - squares[i]);
        weights[i] -= stride * means[i] / (std::sqrt(squares[i]) + kEpsilon) +
                      rate * kWeightDecay * weights[i];
      }
    };
    for_each_part(update, network, gradient, means_, squares_);
  }

 private:
  static constexpr float kMeanDecay = 0.9F;
  static constexpr float kSquareDecay = 0.998F;
  static constexpr float kEpsilon = 1e-6F;
  static constexpr float kFloor = 1e-12F;

  Network means_;
  Network squares_;
  float mean_bias_ = 1;
  float square_bias_ = 1;
};

/// Takes one network through the batches.
class Fitter {
 public:
  Fitter(Network& network, View view)
      : network_(network), view_(view), gradient_(network.inputs), adam_(network.inputs) {}

  void step(std::span<const Example* const> batch, float rate) {
    pass_.load(batch, network_.inputs, view_);
    pass_.forwards(network_);
    pass_.backwards(network_, gradient_);
    adam_.step(network_, gradient_, rate);
  }

 private:
  Network& network_;
  View view_;
  BatchPass pass_;
  Network gradient_;
  Adam adam_;
};

}  // namespace

Networks random_networks(std::uint64_t seed) {
  constexpr float kRange = 0.2F;
  Draw draw(seed);
  const auto fill = [&](const char* /*name*/, auto weights) {
    for (float& weight : weights) weight = kRange * static_cast<float>(2 * draw.share() - 1);
  };
  Networks networks{Network(kAllInputs), Network(kGlanceInputs)};
  for_each_part(fill, networks.close);
  for_each_part(fill, *networks.glance);
  return networks;
}

void fit(Networks& networks, const std::deque<Example>& examples, const FitOptions& options) {
  // Eigen splits products by the size of the caches, and the order of the sums must not vary.
  Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 4 << 20);
  std::vector<const Example*> order;
  for (const Example& example : examples) order.push_back(&example);
  Draw draw(options.seed);
  std::array fitters{Fitter(networks.close, &Inputs::all),
                     Fitter(networks.glance.value(), &Inputs::of_glance)};
  for (int epoch = 0; epoch < options.epochs; ++epoch) {
    draw.shuffle(order);
    for (std::size_t first = 0; first < order.size(); first += kDecisionsPerBatch) {
      const double done =
          (epoch + static_cast<double>(first) / static_cast<double>(order.size())) / options.epochs;
      const std::size_t size = std::min(kDecisionsPerBatch, order.size() - first);
      for (Fitter& fitter : fitters)
        fitter.step(std::span(order).subspan(first, size),
                    options.rate * static_cast<float>(1 - done));
      options.on_progress(done);
    }
  }
}

}  // namespace supersched
