; Adds Filters > OpenCL > Glow: a blurred, contrasty copy of the layer, in Screen mode.
; Copy this file into the scripts folder of your GIMP profile.

(define (script-fu-clfx-glow image layer sigma opacity)
  (let ((glow (car (gimp-layer-copy layer FALSE))))
    (gimp-image-undo-group-start image)
    (gimp-image-insert-layer image glow (car (gimp-item-get-parent layer))
                             (car (gimp-image-get-item-position image layer)))
    (plug-in-clfx-chain RUN-NONINTERACTIVE image glow
                        (string-append "brightness-contrast contrast=1.5 | gaussian-blur sigma="
                                       (number->string sigma)))
    (gimp-layer-set-mode glow LAYER-MODE-SCREEN)
    (gimp-layer-set-opacity glow opacity)
    (gimp-image-undo-group-end image)
    (gimp-displays-flush)
    glow))

(script-fu-register "script-fu-clfx-glow" "Glow..." "Make the highlights glow"
                    "The clfx authors" "GPL-3.0-or-later" "2026" "RGB*, GRAY*"
                    SF-IMAGE "Image" 0
                    SF-DRAWABLE "Layer" 0
                    SF-ADJUSTMENT "Sigma" '(20 1 200 1 10 0 0)
                    SF-ADJUSTMENT "Opacity" '(50 0 100 1 10 0 0))
(script-fu-menu-register "script-fu-clfx-glow" "<Image>/Filters/OpenCL")
