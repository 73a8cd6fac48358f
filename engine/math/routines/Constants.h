// Printed by derive_constants.py. A polynomial P is listed lowest power first; it is a minimax fit of
// the relative error, by Remez's exchange. Any other list is a constant in parts, largest first.
#pragma once

namespace lanework::routines {

template <typename Real>
struct Constants;

template <>
struct Constants<float> {
  /// The first part is short enough for its product with an exponent to be exact.
  static constexpr float ln2[] = {0x1.62e4p-1F, 0x1.7f7d1cp-20F};
  static constexpr float log10OfE[] = {0x1.bcb7b2p-2F, -0x1.5b235ep-27F};
  static constexpr float halfPi[] = {0x1.921fb6p+0F, -0x1.777a5cp-25F, -0x1.ee59dap-50F};
  /// Keeps the last parts of 1 / pi from underflowing.
  static constexpr float inversePiScale = 0x1p+80F;
  static constexpr float scaledInversePi[] = {0x1.45f306p+78F, 0x1.b9391p+53F,  0x1.529fc2p+27F,  0x1.d5f47ep+1F,
                                              -0x1.65912p-24F, 0x1.b6c52cp-50F, -0x1.9b0ef2p-75F, 0x1.041fe6p-101F};
  /// e^r = 1 + r + r^2 / 2 + r^3 P(r), for |r| <= ln 2 / 2.
  static constexpr float exp[] = {0x1.5554b6p-3F, 0x1.5555bap-5F, 0x1.12245cp-7F, 0x1.6c56b2p-10F};
  /// log((2 + t) / (2 - t)) = t + t^3 P(t^2), for |t| <= 0.344.
  static constexpr float log[] = {0x1.55557ap-4F, 0x1.995ed8p-7F, 0x1.31e04ep-9F};
  static constexpr float twelfth[] = {0x1.555556p-4F, -0x1.555556p-29F};
  static constexpr float eightieth[] = {0x1.99999ap-7F, -0x1.99999ap-33F};
  /// The same = t + t^3 / 12 + t^5 / 80 + t^7 P(t^2).
  static constexpr float preciseLog[] = {0x1.2492bap-9F, 0x1.c69edcp-12F, 0x1.8a8d18p-14F};
  /// sin r = r + r^3 P(r^2), for |r| <= pi / 4.
  static constexpr float sine[] = {-0x1.555544p-3F, 0x1.1106c4p-7F, -0x1.991ad6p-13F};
  /// cos r = 1 - r^2 / 2 + r^4 P(r^2), for |r| <= pi / 4.
  static constexpr float cosine[] = {0x1.55554ap-5F, -0x1.6c0c14p-10F, 0x1.99de6ep-16F};
  /// atan t = t + t^3 P(t^2), for |t| <= 1.
  static constexpr float arctangent[] = {-0x1.55554p-2F,  0x1.999266p-3F,  -0x1.24262ap-3F,
                                         0x1.c0c8e2p-4F,  -0x1.58bcfap-4F, 0x1.dc9822p-5F,
                                         -0x1.012eb6p-5F, 0x1.6964dp-7F,   -0x1.dcc192p-10F};
  /// sin r = r + r^3 P(r^2), for |r| <= pi / 2.
  static constexpr float wideSine[] = {-0x1.55554cp-3F, 0x1.110ed6p-7F, -0x1.9f6fb8p-13F, 0x1.5db2a8p-19F};
  /// log(1 + f) = f + f^2 P(f), for 1 + f between the roots of 1/2 and 2.
  static constexpr float directLog[] = {-0x1.fffffap-2F, 0x1.5556fp-2F,  -0x1.0004a8p-2F, 0x1.98d3aep-3F,
                                        -0x1.535c1ep-3F, 0x1.317bbap-3F, -0x1.2505ep-3F,  0x1.65f7d2p-4F};
};

template <>
struct Constants<double> {
  /// The first part is short enough for its product with an exponent to be exact.
  static constexpr double ln2[] = {0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43};
  static constexpr double log10OfE[] = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
  static constexpr double halfPi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
  /// Keeps the last parts of 1 / pi from underflowing.
  static constexpr double inversePiScale = 0x1p+512;
  static constexpr double scaledInversePi[] = {
      0x1.45f306dc9c883p+510,  -0x1.6b01ec5417056p+456, -0x1.6447e493ad4cep+402, 0x1.e21c820ff28b2p+348,
      -0x1.508510ea79237p+293, 0x1.b8e909374b802p+237,  -0x1.b6d115f62e6dep+183, -0x1.80f10a71a76b3p+128,
      0x1.cfba208d7d4bbp+73,   -0x1.2edec598e3f65p+17,  -0x1.741037d8cdc54p-38,  0x1.cc1a99cfa4e42p-92,
      0x1.7e2ef7e4a0ec8p-147,  -0x1.da00087e99fcp-207,  -0x1.0d0ee74a5f593p-261, 0x1.f6d367ecf27cbp-317,
      0x1.36e9e8c7ecd3dp-374,  -0x1.00ae9456c229cp-428, -0x1.41a0e84c2f8c6p-485, -0x1.0eb5ada2b2809p-542,
      -0x1.0277039517bd5p-596, 0x1.98237e3db5d6p-656};
  /// e^r = 1 + r + r^2 / 2 + r^3 P(r), for |r| <= ln 2 / 2.
  static constexpr double exp[] = {
      0x1.5555555555559p-3,  0x1.5555555555558p-5, 0x1.111111110f713p-7,  0x1.6c16c16c17492p-10, 0x1.a01a01af9e6fbp-13,
      0x1.a01a0199d5912p-16, 0x1.71ddf92325b3p-19, 0x1.27e5026a4d964p-22, 0x1.af5d45bea1885p-26, 0x1.1f2a920decce5p-29};
  /// log((2 + t) / (2 - t)) = t + t^3 P(t^2), for |t| <= 0.344.
  static constexpr double log[] = {0x1.5555555555592p-4,  0x1.999999997ff34p-7,  0x1.24924941dfac6p-9,
                                   0x1.c71c5215a3df7p-12, 0x1.74663ca7eb31bp-14, 0x1.39a1f0048b2bap-16,
                                   0x1.2f036d7e0034dp-18};
  static constexpr double twelfth[] = {0x1.5555555555555p-4, 0x1.5555555555555p-58};
  static constexpr double eightieth[] = {0x1.999999999999ap-7, -0x1.999999999999ap-61};
  /// The same = t + t^3 / 12 + t^5 / 80 + t^7 P(t^2).
  static constexpr double preciseLog[] = {0x1.2492492492489p-9,  0x1.c71c71c71f242p-12, 0x1.745d1743495a9p-14,
                                          0x1.3b13b280fbfaap-16, 0x1.1110b00bf267ep-18, 0x1.e205265baa98p-21,
                                          0x1.ab5256d972112p-23, 0x1.c060919e17f7p-25};
  /// sin r = r + r^3 P(r^2), for |r| <= pi / 4.
  static constexpr double sine[] = {-0x1.5555555555547p-3, 0x1.111111110f572p-7,   -0x1.a01a019bad7b2p-13,
                                    0x1.71de351ef8532p-19, -0x1.ae5e1f8f0ed83p-26, 0x1.5d7e3aebc3c5dp-33};
  /// cos r = 1 - r^2 / 2 + r^4 P(r^2), for |r| <= pi / 4.
  static constexpr double cosine[] = {0x1.5555555555549p-5,   -0x1.6c16c16c14bcfp-10, 0x1.a01a019c24ef1p-16,
                                      -0x1.27e4f7a4ef5b3p-22, 0x1.1ee9a7aa12ce6p-29,  -0x1.8f8b74ea2221cp-37};
  /// atan t = t + t^3 P(t^2), for |t| <= 1.
  static constexpr double arctangent[] = {
      -0x1.555555555552ap-2, 0x1.9999999995aeep-3,  -0x1.2492492392512p-3,  0x1.c71c71842d5f4p-4,
      -0x1.745d11fb97217p-4, 0x1.3b136a1c19309p-4,  -0x1.110e6db878732p-4,  0x1.e1bcf958e52b6p-5,
      -0x1.ae6453fbe5613p-5, 0x1.82eec431d4d9ep-5,  -0x1.59d82485a752p-5,   0x1.2c9878b72b312p-5,
      -0x1.eb4a3f55ea4dbp-6, 0x1.69d9b280e94fdp-6,  -0x1.ca99b44bf8258p-7,  0x1.dc0739256a0b5p-8,
      -0x1.7ea90e37abf8bp-9, 0x1.ba40437918d5ep-11, -0x1.44a6cb3c20065p-13, 0x1.c4a77a77fc004p-17};
};

} // namespace lanework::routines
